<?php
// For `php -S`: /wiki/Title, and thumbnails drawn on first request, as on Wikipedia.
$path = rawurldecode( parse_url( $_SERVER['REQUEST_URI'], PHP_URL_PATH ) ?? '' );
$root = $_SERVER['DOCUMENT_ROOT'];
if ( str_starts_with( $_SERVER['REQUEST_URI'], '/wiki/' ) ) {
	$_SERVER['SCRIPT_NAME'] = '/w/index.php';
} elseif ( str_starts_with( $path, '/images/thumb/' ) && !is_file( $root . $path ) ) {
	$_SERVER['SCRIPT_NAME'] = '/w/thumb_handler.php';
} else {
	return false;
}
require $root . $_SERVER['SCRIPT_NAME'];
