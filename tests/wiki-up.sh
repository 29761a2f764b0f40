#!/usr/bin/env bash
# Two real MediaWiki sites on loopback: Debian's package (unpacked, not installed), SQLite, php -S.
#   wiki-up.sh [up|down|reset]     reset = stop, drop both wikis' data, start afresh
#   wiki-up.sh files DIR           upload DIR's files to the commons, each described by NAME.txt
#   wiki-up.sh pages DIR           save DIR's files as articles
# Articles http://127.0.0.1:8801/w/api.php   Commons http://127.0.0.1:8802/w/api.php
# Throwaway logins (article wiki): Editor / $PASS, Admin / $PASS
# Needs root only if PHP is missing. MWLAB_EXTMETA=0 turns the extmetadata stand-in off.
set -euo pipefail
LAB=${MWLAB:-${TMPDIR:-/tmp}/wiki-assist-lab}
declare -A PORT=([wiki]=${WIKI_PORT:-8801} [commons]=${COMMONS_PORT:-8802})
MW=$LAB/root/usr/share/mediawiki
PASS=loopback-only-password

ours() { [ -f "$LAB/$1.pid" ] && grep -qaF "$LAB/router.php" "/proc/$(cat "$LAB/$1.pid")/cmdline" 2>/dev/null; }
down() { for s in wiki commons; do if ours $s; then kill "$(cat "$LAB/$s.pid")"; fi; rm -f "$LAB/$s.pid"; done; }
maint() { local s=$1 script=$2; shift 2; MW_CONFIG_FILE=$LAB/$s/settings.php php "$MW/maintenance/$script.php" "$@" >>"$LAB/setup.log"; }
trap 'echo "failed at line $LINENO; see $LAB/setup.log" >&2' ERR
case ${1:-up} in
  down) down; exit ;;
  reset) down; sleep 0.3 ;;
  files) maint commons importImages --user Admin --comment-ext txt "$2"; maint commons runJobs; exit ;;
  pages) maint wiki importTextFiles --user Admin --overwrite "$2"/*; maint wiki runJobs; exit ;;
  up) ;;
  *) echo "usage: $0 [up|down|reset|files DIR|pages DIR]" >&2; exit 2 ;;
esac
mkdir -p "$LAB"
if [ "${1:-}" = reset ] || [ ! -f "$LAB/seeded" ]; then down; rm -rf "$LAB"/{wiki,commons,seed,seeded,setup.log}; fi

if ! php -r 'foreach(["pdo_sqlite","gd","curl","intl","mbstring","xml"] as $e) extension_loaded($e) or exit(1);' 2>/dev/null; then
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    php-cli php-sqlite3 php-gd php-curl php-intl php-mbstring php-xml >>"$LAB/setup.log"
fi
if [ ! -f "$MW/api.php" ]; then   # `apt-get install mediawiki` would pull in Apache, even without recommends
  mkdir -p "$LAB/deb"
  (cd "$LAB/deb"; apt-get -qq download mediawiki mediawiki-classes; for d in *.deb; do dpkg-deb -x "$d" "$LAB/root"; done)
fi
unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY all_proxy ALL_PROXY PHP_CLI_SERVER_WORKERS

cat >"$LAB/router.php" <<'PHP'
<?php // /wiki/Title as on Wikipedia; everything else is a plain file
if ( !str_starts_with( $_SERVER['REQUEST_URI'], '/wiki/' ) ) { return false; }
$_SERVER['SCRIPT_NAME'] = '/w/index.php';
require $_SERVER['DOCUMENT_ROOT'] . '/w/index.php';
PHP

settings() { local s=$1 d=$LAB/$1
cat <<PHP
<?php
\$wgSitename = 'Lab $s'; \$wgMetaNamespace = 'Project'; \$wgDBname = '$s'; \$dir = '$d';
\$wgServer = 'http://127.0.0.1:${PORT[$s]}'; \$commons = 'http://127.0.0.1:${PORT[commons]}';
\$standIn = '${MWLAB_EXTMETA:-1}' === '1';
PHP
cat <<'PHP'
$wgScriptPath = '/w'; $wgArticlePath = '/wiki/$1'; $wgSecretKey = str_repeat( 'lab0', 16 );
$wgDBtype = 'sqlite'; $wgSQLiteDataDir = "$dir/db"; $wgCacheDirectory = "$dir/../l10n";
$wgRateLimits = []; $wgUseInstantCommons = false; $wgPingback = false; $wgEnableEmail = false; // nothing leaves loopback
$wgAllowCopyUploads = false; $wgAllowExternalImages = false; $wgEnableScaryTranscluding = false;
$wgMainCacheType = CACHE_NONE; $wgParserCacheType = CACHE_NONE; $wgSessionCacheType = CACHE_DB;
$wgFileExtensions[] = 'mid'; $wgEnableUploads = true; $wgUseImageMagick = false;
$wgUploadDirectory = "$dir/www/images"; $wgUploadPath = '/images';
$wgExtensionDirectory = "$IP/extensions-core"; // $IP/extensions is a dangling link
wfLoadExtensions( [ 'ParserFunctions', 'Cite', 'TemplateData' ] );
wfLoadSkin( 'Vector' ); $wgDefaultSkin = 'vector';
$wgDiff3 = '/usr/bin/diff3'; $wgShowExceptionDetails = true;
if ( $wgDBname === 'wiki' ) {
	// The commons doubles as the German edition: [[de:Title]] leads there.
	$wgHooks['InterwikiLoadPrefix'][] = static function ( $prefix, &$data ) use ( $commons ) {
		if ( $prefix !== 'de' ) { return true; }
		$data = [ 'iw_prefix' => 'de', 'iw_url' => "$commons/wiki/\$1", 'iw_local' => 1 ];
		return false;
	};
	$wgForeignFileRepos[] = [
		'class' => ForeignAPIRepo::class, 'name' => 'shared', // Wikipedia calls Commons "shared" too
		'apibase' => "$commons/w/api.php", 'url' => "$commons/images", 'thumbUrl' => "$commons/images/thumb",
		'hashLevels' => 2, 'fetchDescription' => true, 'apiThumbCacheExpiry' => 0,
	];
}
// STAND-IN, not CommonsMetadata (Debian lacks it): elements marked data-meta="Field" become extmetadata.
if ( $standIn ) {
	$wgHooks['GetExtendedMetadata'][] = static function ( &$meta, $file ) {
		if ( !$file instanceof LocalFile ) { return; }
		$doc = new DOMDocument();
		@$doc->loadHTML( '<?xml encoding="utf-8"?><body>' . $file->getDescriptionText() );
		foreach ( ( new DOMXPath( $doc ) )->query( '//*[@data-meta]' ) as $el ) {
			$html = implode( array_map( [ $doc, 'saveHTML' ], iterator_to_array( $el->childNodes ) ) );
			$meta[$el->getAttribute( 'data-meta' )] = [ 'value' => trim( $html ), 'source' => 'commons-desc-page' ];
		}
	};
}
PHP
}

for s in commons wiki; do
  d=$LAB/$s
  if [ ! -d "$d" ]; then
    mkdir -p "$d/db" "$d/www/images"; ln -s "$MW" "$d/www/w"
    php "$MW/maintenance/install.php" --dbtype sqlite --dbpath "$d/db" --dbname $s --confpath "$d" \
      --server "http://127.0.0.1:${PORT[$s]}" --scriptpath /w --skins Vector --pass $PASS "Lab $s" Admin >>"$LAB/setup.log"
    rm "$d/LocalSettings.php"
  fi
  settings $s >"$d/settings.php"
  if ! ours $s; then
    MW_CONFIG_FILE=$d/settings.php nohup php -d opcache.enable_cli=1 -d opcache.revalidate_freq=0 -d display_errors=0 \
      -S "127.0.0.1:${PORT[$s]}" -t "$d/www" "$LAB/router.php" >"$LAB/$s.log" 2>&1 </dev/null &
    echo $! >"$LAB/$s.pid"; sleep 0.5
    ours $s || { cat "$LAB/$s.log" >&2; down; exit 1; }   # port taken: do not talk to its owner
  fi
done

if [ ! -f "$LAB/seeded" ]; then
  S=$LAB/seed; mkdir -p "$S"/{commons,wiki,img}
  echo '<table class="fileinfotpl-type-information"><tr><td id="fileinfotpl_desc">Description</td><td data-meta="ImageDescription">{{{description|}}}</td></tr><tr><td id="fileinfotpl_date">Date</td><td data-meta="DateTimeOriginal">{{{date|}}}</td></tr><tr><td id="fileinfotpl_aut">Author</td><td data-meta="Artist">{{{author|}}}</td></tr></table>' >"$S/commons/Template:Information"
  echo '<div class="description en" lang="en"><span class="language en"><b>English: </b></span>{{{1}}}</div>' >"$S/commons/Template:En"
  echo '<div class="licensetpl"><span class="licensetpl_short" data-meta="LicenseShortName">CC0</span></div>' >"$S/commons/Template:Cc-zero"
  echo '#REDIRECT [[File:Red disc.png]]' >"$S/commons/File:Old disc.png.txt"   # importTextFiles drops the last extension
  php -r 'foreach (["Red disc.png"=>0xcc2222,"Blue disc.jpg"=>0x2222cc,"Grün & disc.png"=>0x22aa22] as $n=>$c) {
    $i=imagecreatetruecolor(1200,800); imagefill($i,0,0,0xffffff); imagefilledellipse($i,600,400,600,600,$c);
    $f="$argv[1]/$n"; str_ends_with($n,"jpg") ? imagejpeg($i,$f) : imagepng($i,$f);
    file_put_contents("$f.txt","{{Information|description={{en|1=A ".strtok($n," ")." [[disc]] on white &amp; nothing else.}}|author=[[User:Admin|Lab]]}}\n{{Cc-zero}}"); }' "$S/img"
  printf '== From a template ==\n{{#if:1|Transcluded text.}}\n' >"$S/wiki/Template:Extra"
  echo '#REDIRECT [[Discs#Uses]]' >"$S/wiki/Disc uses"
  echo 'Locked. [[File:Red disc.png|thumb|Red]]' >"$S/wiki/Locked"
  cat >"$S/wiki/Discs" <<'WIKI'
'''Discs''' (圆盘, Scheibé 🙂) are round.<ref>A book.</ref>
[[File:Red disc.png|thumb|A disc]]

== History ==
[[File:Blue disc.jpg|thumb|alt=Blue|An old disc]]
Discs are old.

=== ''Early'' [[disc]]s ===
[[Image:old_disc.png|thumb|Through a file redirect]]

{{Extra}}

<!--
== Hidden ==
-->
== Uses ==
[[File:Grün & disc.png|thumb]]
[[File:No such file.png|thumb|Missing]]

== History ==
A repeated heading.

== References ==
<references />
WIKI
  maint commons importTextFiles --user Admin "$S"/commons/*
  maint commons importImages --user Admin --comment-ext txt "$S/img"
  maint wiki importTextFiles --user Admin "$S"/wiki/*
  maint wiki protect --user Admin Locked
  maint wiki createAndPromote Editor $PASS
  for s in commons wiki; do maint $s runJobs; done
  touch "$LAB/seeded"
fi
for s in commons wiki; do
  curl -fsS "http://127.0.0.1:${PORT[$s]}/w/api.php?action=query&meta=siteinfo&format=json" | grep -o '"generator":"[^"]*"' | sed "s|^|$s http://127.0.0.1:${PORT[$s]}/w/api.php |"
done
