<?php
$magicWords = [ 'en' => [ 'property' => [ 0, 'property' ] ] ];
