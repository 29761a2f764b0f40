<?php
// A stand-in for Wikibase, which Debian lacks. The commons plays Wikidata too.
// An entity is the JSON on its page "Entity/Q1" or "Entity/File:Name.png" there.
// An article's item is the id on the article wiki's page "Project:Item/Title", saved before it.

use MediaWiki\MediaWikiServices;

function labPageText( string $name ): ?string {
	$title = MediaWikiServices::getInstance()->getTitleFactory()->newFromText( $name );
	$revision = $title ? MediaWikiServices::getInstance()->getRevisionLookup()->getRevisionByTitle( $title ) : null;
	return $revision?->getContent( 'main' )->getText();
}

class LabGetEntities extends ApiBase {
	public function execute() {
		$asked = $this->extractRequestParams();
		if ( $asked['titles'] && $asked['sites'] !== [ 'commonswiki' ] ) {
			$this->dieWithError( [ 'apierror-missingparam', 'sites' ], 'param-missing' );
		}
		$entities = [];
		foreach ( $asked['ids'] ?? $asked['titles'] ?? [] as $number => $name ) {
			$entity = json_decode( labPageText( "Entity/$name" ) ?? 'null', true );
			$key = $asked['ids'] ? $name : ( $entity ? 'M' . ( $number + 1 ) : -1 - $number );
			$identity = $asked['ids'] ? [ 'id' => $name ] : [ 'title' => $name ];
			$entities[$key] = $identity + ( $entity ? $this->trim( $entity, $asked ) : [ 'missing' => '' ] );
		}
		$this->getResult()->addValue( null, 'entities', $entities + [ ApiResult::META_TYPE => 'assoc' ] );
		$this->getResult()->addValue( null, 'success', 1 );
	}

	/** Keep the parts and the languages that were asked for. */
	private function trim( array $entity, array $asked ): array {
		$parts = in_array( 'claims', $asked['props'] ) ? [ ...$asked['props'], 'statements' ] : $asked['props'];
		$entity = array_intersect_key( $entity, array_flip( $parts ) );
		foreach ( $asked['languages'] ? [ 'labels', 'aliases' ] : [] as $part ) {
			$all = $entity[$part] ?? [];
			$entity[$part] = array_intersect_key( $all, array_flip( $asked['languages'] ) );
			$fallback = $part === 'labels' && $asked['languagefallback'] ? $all['mul'] ?? $all['en'] ?? null : null;
			foreach ( $fallback ? $asked['languages'] : [] as $language ) {
				$entity[$part][$language] ??= $fallback + [ 'for-language' => $language ];
			}
		}
		return $entity;
	}

	public function getAllowedParams() {
		$list = [ 'param-ismulti' => true ]; // 50 values at most, as in every module
		return [
			'ids' => $list, 'sites' => $list, 'titles' => $list, 'languages' => $list,
			'props' => $list + [ 'param-default' => 'info|labels|aliases|claims' ],
			'languagefallback' => false,
		];
	}
}

class LabClientInfo extends ApiQueryBase {
	public function execute() {
		$url = [ 'base' => $GLOBALS['lab']['commons'], 'scriptpath' => '/w', 'articlepath' => '/wiki/$1' ];
		$this->getResult()->addValue( 'query', 'wikibase', [ 'repo' => [ 'url' => $url ], 'siteid' => 'labwiki' ] );
	}
}

/** {{#property:P18}}, for a property of the page's item whose value is a string. */
function labProperty( $parser, string $property ): string {
	$item = labPageText( 'Project:Item/' . $parser->getTitle()->getPrefixedText() );
	$json = $item ? @file_get_contents( "{$GLOBALS['lab']['commons']}/w/index.php?title=Entity/$item&action=raw" ) : '';
	return json_decode( $json ?: 'null', true )['claims'][$property][0]['mainsnak']['datavalue']['value'] ?? '';
}

$GLOBALS['lab'] = $lab;
if ( $wgDBname === 'commons' ) {
	$wgAPIModules['wbgetentities'] = LabGetEntities::class;
} else {
	$wgAPIMetaModules['wikibase'] = LabClientInfo::class;
	$wgExtensionMessagesFiles['LabMagic'] = __DIR__ . '/magic-words.php';
	$wgHooks['ParserFirstCallInit'][] = static function ( $parser ) {
		$parser->setFunctionHook( 'property', 'labProperty' );
	};
	$wgHooks['ContentAlterParserOutput'][] = static function ( $content, $title, $output ) {
		if ( $item = labPageText( 'Project:Item/' . $title->getPrefixedText() ) ) {
			$output->setPageProperty( 'wikibase_item', $item );
		}
	};
}
