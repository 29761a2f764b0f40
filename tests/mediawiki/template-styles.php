<?php
// A stand-in for the TemplateStyles extension, which Debian lacks. It writes the same element.

const LAB_STYLES = [
	'Hatnote' => [ '.hatnote' => 'font-style:italic', 'div.hatnote' => 'padding-left:1.6em;margin-bottom:0.5em' ],
	'Notice' => [
		'.ambox' => 'border:1px solid #a2a9b1;border-left:10px solid #fc3;background-color:#fbfbfb;margin:0 10%',
		'.ambox .mbox-text' => 'padding:0.25em 0.5em;width:100%',
	],
	'Sidebar' => [
		'.sidebar' => 'width:22em;float:right;clear:right;margin:0.5em 0 1em 1em;border:1px solid #aaa;text-align:center',
		'.hlist ul' => 'margin:0;padding:0',
		'.hlist li' => 'display:inline;margin:0',
		'.hlist li::after' => 'content:" · "',
	],
	'Plainlist' => [ '.plainlist ul' => 'list-style:none;margin:0;padding:0' ],
	'Multiple image' => [
		'.tmulti .multiimageinner' => 'display:flex;flex-direction:column',
		'.tmulti .trow' => 'display:flex;flex-direction:row;flex-wrap:wrap;width:100%',
		'.tmulti .tsingle' => 'margin:1px;float:left',
	],
	'Location map' => [
		'.locmap .od' => 'position:absolute',
		'.locmap .id' => 'position:absolute;line-height:0',
		'.locmap .pr' => 'position:absolute;top:-0.75em;line-height:110%',
	],
];

$wgHooks['ParserFirstCallInit'][] = static function ( $parser ) {
	$parser->setHook( 'templatestyles', static function ( $text, $attributes ) {
		$name = $attributes['src'] ?? '';
		$css = '';
		foreach ( LAB_STYLES[$name] ?? [] as $selector => $rules ) {
			$css .= ".mw-parser-output $selector{{$rules}}";
		}
		$style = '<style data-mw-deduplicate="TemplateStyles:r' . crc32( $name ) . "\">$css</style>";
		return [ $style, 'markerType' => 'nowiki' ];
	} );
};
