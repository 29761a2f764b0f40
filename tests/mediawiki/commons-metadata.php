<?php
// A stand-in for the CommonsMetadata extension, which Debian lacks. It reads the same marks in a
// file's rendered page. In addition, an element marked data-meta="Field" sets any field.

function labInnerHtml( DOMNode $node ): string {
	$parts = array_map( [ $node->ownerDocument, 'saveHTML' ], iterator_to_array( $node->childNodes ) );
	return preg_replace( '~^<p>(.*)</p>$~', '$1', trim( implode( $parts ) ) );
}

function labHasClass( string $name ): string {
	return "contains(concat(' ', @class, ' '), ' $name ')";
}

/** A cell's HTML, or a text for each language, without labels. MediaWiki picks one if asked to. */
function labCellValue( DOMXPath $page, DOMNode $cell ) {
	$languages = [];
	foreach ( $page->query( './/div[@lang][' . labHasClass( 'description' ) . ']', $cell ) as $text ) {
		foreach ( $page->query( './span[' . labHasClass( 'language' ) . ']', $text ) as $label ) {
			$text->removeChild( $label );
		}
		$languages[$text->getAttribute( 'lang' )] = labInnerHtml( $text );
	}
	return $languages ? $languages + [ '_type' => 'lang' ] : labInnerHtml( $cell );
}

$wgHooks['GetExtendedMetadata'][] = static function ( &$metadata, $file ) {
	if ( !$file instanceof LocalFile ) {
		return;
	}
	$document = new DOMDocument();
	@$document->loadHTML( '<?xml encoding="utf-8"?><body>' . $file->getDescriptionText() );
	$page = new DOMXPath( $document );
	$categories = array_map(
		static fn ( $title ) => strtr( explode( ':', $title, 2 )[1], '_', ' ' ),
		array_keys( $file->getTitle()->getParentCategories() )
	);
	$values = [ 'Categories' => implode( '|', $categories ) ];

	$cells = [ 'desc' => 'ImageDescription', 'date' => 'DateTimeOriginal', 'aut' => 'Artist', 'src' => 'Credit' ];
	foreach ( $cells as $id => $field ) {
		if ( $cell = $page->query( "//*[@id='fileinfotpl_$id']/following-sibling::*" )->item( 0 ) ) {
			$values[$field] = labCellValue( $page, $cell );
		}
	}
	foreach ( [ 'short' => 'LicenseShortName', 'nonfree' => 'NonFree' ] as $class => $field ) {
		if ( $mark = $page->query( '//*[' . labHasClass( "licensetpl_$class" ) . ']' )->item( 0 ) ) {
			$values[$field] = labInnerHtml( $mark );
		}
	}
	foreach ( $page->query( '//*[@data-meta]' ) as $mark ) {
		$values[$mark->getAttribute( 'data-meta' )] = labInnerHtml( $mark );
	}
	foreach ( $values as $field => $value ) {
		$metadata[$field] = [ 'value' => $value, 'source' => 'commons-desc-page' ];
	}
};
