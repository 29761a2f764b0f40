<?php
// Draws the first three files, each with its description, in the folder that is named.
foreach ( [ 'Red disc.png' => 0xcc2222, 'Blue disc.jpg' => 0x2222cc, 'Grün & disc.png' => 0x22aa22 ] as $name => $colour ) {
	$picture = imagecreatetruecolor( 1200, 800 );
	imagefill( $picture, 0, 0, 0xffffff );
	imagefilledellipse( $picture, 600, 400, 600, 600, $colour );
	$path = "$argv[1]/$name";
	str_ends_with( $name, 'jpg' ) ? imagejpeg( $picture, $path ) : imagepng( $picture, $path );
	$description = '{{en|1=A ' . strtok( $name, ' ' ) . ' [[disc]] on white &amp; nothing else.}}';
	$fields = "description=$description|source=Own work|author=[[User:Admin|Lab]]";
	file_put_contents( "$path.txt", "{{Information|$fields}}\n{{Cc-zero}}" );
}
