<?php
// The settings that both sites share. wiki-up.sh sets $lab first.
$wgDBname = $lab['site'];
$wgSitename = "Lab $wgDBname";
$wgMetaNamespace = 'Project';
$wgServer = $lab[$wgDBname];
$wgScriptPath = '/w';
$wgArticlePath = '/wiki/$1';
$wgSecretKey = str_repeat( 'lab0', 16 );
$wgDBtype = 'sqlite';
$wgSQLiteDataDir = "{$lab['folder']}/$wgDBname/db";
$wgCacheDirectory = "{$lab['folder']}/messages";
$wgDiff3 = '/usr/bin/diff3';
$wgShowExceptionDetails = true;
$wgRateLimits = [];

// Nothing leaves loopback.
$wgUseInstantCommons = $wgPingback = $wgEnableEmail = false;
$wgAllowCopyUploads = $wgAllowExternalImages = $wgEnableScaryTranscluding = false;

// A test sees its own edits at once.
$wgMainCacheType = $wgParserCacheType = $lab['cache'] ? CACHE_DB : CACHE_NONE;
$wgSessionCacheType = CACHE_DB;

$wgEnableUploads = true;
$wgUseImageMagick = $wgGenerateThumbnailOnParse = false;
$wgFileExtensions[] = 'mid';
$wgUploadDirectory = "{$lab['folder']}/$wgDBname/www/images";
$wgUploadPath = '/images';

$wgExtensionDirectory = "$IP/extensions-core"; // $IP/extensions is a dangling link
wfLoadExtensions( [ 'ParserFunctions', 'Cite', 'TemplateData', 'WikiEditor' ] );
wfLoadSkin( 'Vector' );
$wgDefaultSkin = 'vector';
$wgAllowUserJs = true;

if ( $wgDBname === 'wiki' ) {
	$wgLanguageCode = $lab['language'];
	// The commons doubles as the German edition: [[de:Title]] leads there.
	$wgHooks['InterwikiLoadPrefix'][] = static function ( $prefix, &$data ) use ( $lab ) {
		if ( $prefix !== 'de' ) {
			return true;
		}
		$data = [ 'iw_prefix' => 'de', 'iw_url' => "{$lab['commons']}/wiki/\$1", 'iw_local' => 1 ];
		return false;
	};
	if ( $lab['shared_files'] ) {
		$wgForeignFileRepos[] = [
			'class' => ForeignAPIRepo::class,
			'name' => 'shared', // Wikipedia calls Commons "shared" too
			'apibase' => "{$lab['commons']}/w/api.php",
			'url' => "{$lab['commons']}/images",
			'thumbUrl' => "{$lab['commons']}/images/thumb",
			'hashLevels' => 2,
			'fetchDescription' => true,
			'apiThumbCacheExpiry' => 0,
		];
	}
}
require __DIR__ . '/template-styles.php';
if ( $lab['extmetadata'] ) {
	require __DIR__ . '/commons-metadata.php';
}
if ( $lab['wikibase'] ) {
	require __DIR__ . '/wikibase.php';
}

// A stand-in for the Disambiguator extension.
$wgHooks['ContentAlterParserOutput'][] = static function ( $content, $title, $output ) {
	if ( str_contains( $content->serialize(), '__DISAMBIG__' ) ) {
		$output->setPageProperty( 'disambiguation', '' );
	}
};
