#!/usr/bin/env bash
# Two real MediaWiki sites on loopback: Debian's package (unpacked, not installed), SQLite, php -S.
#   wiki-up.sh [up|down|reset]     reset = stop, drop both wikis' data, start afresh
#   wiki-up.sh files DIR           upload DIR's files to the commons, each described by NAME.txt
#   wiki-up.sh pages DIR           save DIR's files as articles
# Articles http://127.0.0.1:8801/w/api.php   Commons http://127.0.0.1:8802/w/api.php
# Throwaway logins (article wiki): Editor / $PASS, Admin / $PASS
# Needs root only if PHP is missing. The settings, stand-ins and first pages are in mediawiki/.
# Each `up` reads these: MWLAB_LANGUAGE=de sets the article wiki's language. MWLAB_EXTMETA=0 and
# MWLAB_WIKIBASE=0 turn a stand-in off, and MWLAB_SHARED_FILES=0 cuts the wiki off from the commons.
# MWLAB_CACHE=1 makes them much quicker for a benchmark, but slow to see a file's changes.
set -euo pipefail
LAB=${MWLAB:-${TMPDIR:-/tmp}/wiki-assist-lab}
declare -A PORT=([wiki]=${WIKI_PORT:-8801} [commons]=${COMMONS_PORT:-8802})
SOURCE=$(cd "$(dirname "$0")/mediawiki" && pwd)
MW=$LAB/package/usr/share/mediawiki
PASS=loopback-only-password

is_running() { [ -f "$LAB/$1.pid" ] && grep -qaF "$LAB/$1/www" "/proc/$(cat "$LAB/$1.pid")/cmdline" 2>/dev/null; }

down() {
  for site in wiki commons; do
    if is_running $site; then kill "$(cat "$LAB/$site.pid")"; fi
    rm -f "$LAB/$site.pid"
  done
}

maintain() {
  local site=$1 script=$2; shift 2
  MW_CONFIG_FILE=$LAB/$site/settings.php php "$MW/maintenance/$script.php" "$@" >>"$LAB/setup.log"
}

# Debian 13 has MediaWiki 1.43. A private source list leaves the system's own apt state alone.
download_1_43() {
  local mirror
  mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
  [ -n "$mirror" ] || return 1
  mkdir -p lists/partial
  echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >sources.list
  local apt=(apt-get -qq -o "Dir::Etc::SourceList=$PWD/sources.list" -o Dir::Etc::SourceParts=-
    -o "Dir::State::Lists=$PWD/lists" -o "Dir::Cache=$PWD" -o Acquire::Languages=none)
  "${apt[@]}" update && "${apt[@]}" download mediawiki mediawiki-classes
}

# `apt-get install mediawiki` would pull in Apache, even without recommends.
unpack() (
  rm -rf "$LAB/download"; mkdir "$LAB/download"; cd "$LAB/download"
  download_1_43 >>"$LAB/setup.log" 2>&1 || { rm -f ./*.deb; apt-get -qq download mediawiki mediawiki-classes; }
  for package in *.deb; do dpkg-deb -x "$package" unpacked; done
  mv unpacked "$LAB/package"
  rm -rf "$LAB/download"
)

start() {
  local site=$1 folder=$LAB/$1
  if [ ! -d "$folder" ]; then
    mkdir -p "$folder/db" "$folder/www/images"; ln -s "$MW" "$folder/www/w"
    php "$MW/maintenance/install.php" --dbtype sqlite --dbpath "$folder/db" --dbname "$site" --confpath "$folder" \
      --server "http://127.0.0.1:${PORT[$site]}" --scriptpath /w --skins Vector --pass $PASS "Lab $site" Admin >>"$LAB/setup.log"
    rm "$folder/LocalSettings.php"
  fi
  cat >"$folder/settings.php" <<PHP
<?php
\$lab = [
	'site' => '$site', 'folder' => '$LAB', 'language' => '${MWLAB_LANGUAGE:-en}',
	'wiki' => 'http://127.0.0.1:${PORT[wiki]}', 'commons' => 'http://127.0.0.1:${PORT[commons]}',
	'extmetadata' => ${MWLAB_EXTMETA:-1}, 'wikibase' => ${MWLAB_WIKIBASE:-1}, 'shared_files' => ${MWLAB_SHARED_FILES:-1},
	'cache' => ${MWLAB_CACHE:-0},
];
require '$SOURCE/settings.php';
PHP
  if ! is_running "$site"; then
    MW_CONFIG_FILE=$folder/settings.php nohup php -d opcache.enable_cli=1 -d opcache.revalidate_freq=0 \
      -d opcache.file_update_protection=0 -d "opcache.blacklist_filename=$LAB/uncached" -d display_errors=0 \
      -S "127.0.0.1:${PORT[$site]}" -t "$folder/www" "$SOURCE/router.php" >"$LAB/$site.log" 2>&1 </dev/null &
    echo $! >"$LAB/$site.pid"; sleep 0.5
    is_running "$site" || { cat "$LAB/$site.log" >&2; down; exit 1; }   # port taken: do not talk to its owner
  fi
}

seed() {
  maintain commons importTextFiles --user Admin --prefix Template: "$SOURCE"/commons/Template/*
  maintain commons importTextFiles --user Admin --prefix File: "$SOURCE"/commons/File/*
  mkdir -p "$LAB/discs"; php "$SOURCE/draw-discs.php" "$LAB/discs"
  maintain commons importImages --user Admin --comment-ext txt "$LAB/discs"
  maintain wiki importTextFiles --user Admin --prefix Template: "$SOURCE"/wiki/Template/*
  maintain wiki importTextFiles --user Admin "$SOURCE"/wiki/*.txt
  maintain wiki protect --user Admin Locked
  maintain wiki createAndPromote Editor $PASS
  for site in commons wiki; do maintain $site runJobs; done
  touch "$LAB/seeded"
}

trap 'echo "failed at line $LINENO; see $LAB/setup.log" >&2' ERR
case ${1:-up} in
  down) down; exit ;;
  reset) down; sleep 0.3 ;;
  files) maintain commons importImages --user Admin --comment-ext txt "$2"; maintain commons runJobs; exit ;;
  pages) maintain wiki importTextFiles --user Admin --overwrite "$2"/*; maintain wiki runJobs; exit ;;
  up) ;;
  *) echo "usage: $0 [up|down|reset|files DIR|pages DIR]" >&2; exit 2 ;;
esac
mkdir -p "$LAB"
if [ "${1:-}" = reset ] || [ ! -f "$LAB/seeded" ] || [ ! -d "$MW" ]; then
  down; rm -rf "$LAB"/{wiki,commons,seeded,setup.log}
fi
# Two labs may start at once, and only one may install.
exec 8<"$SOURCE" && flock 8
if ! php -r 'foreach(["pdo_sqlite","gd","curl","intl","mbstring","xml"] as $e) extension_loaded($e) or exit(1);' 2>/dev/null; then
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
    php-cli php-sqlite3 php-gd php-curl php-intl php-mbstring php-xml >>"$LAB/setup.log"
fi
exec 8<&-
[ -d "$MW" ] || unpack
unset http_proxy https_proxy HTTP_PROXY HTTPS_PROXY all_proxy ALL_PROXY PHP_CLI_SERVER_WORKERS
# PHP's cache would miss a change to the settings within the same second.
printf '%s\n' "$LAB"/{wiki,commons}/settings.php >"$LAB/uncached"

for site in commons wiki; do start $site; done
[ -f "$LAB/seeded" ] || seed
for site in commons wiki; do
  api=http://127.0.0.1:${PORT[$site]}/w/api.php
  generator=$(curl -fsS "$api?action=query&meta=siteinfo&format=json" | grep -o '"generator":"[^"]*"')
  echo "$site $api $generator"
done
