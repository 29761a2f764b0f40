#!/usr/bin/env bash
# Runs a copy of the project with Windows Python under Wine, which is not Windows but much like it.
#   windows.sh [STEP...]     install, caption, index, app, tests; by default those that have not passed yet
# Start tests/wiki-up.sh first. Needs Debian's wine, wine64 and binutils-mingw-w64-x86-64, and micromamba.
# All that it makes is in $WINLAB. To run every step again, delete $WINLAB/passed.
set -euo pipefail
PROJECT=$(cd "$(dirname "$0")/.." && pwd)
LAB=${WINLAB:-${TMPDIR:-/tmp}/wiki-assist-windows}
COPY="$LAB/Zoë's projects/wiki-assist"
PORT=${APP_PORT:-7871}
export LC_ALL=C.UTF-8 WINEPREFIX=$LAB/prefix WINEDEBUG=-all
export WINEDLLOVERRIDES='ucrtbase=n,b;mscoree,mshtml,winedbg.exe='  # NumPy crashes on Wine's own C library
export HF_HOME=Z:${HF_HOME:-$HOME/.cache/huggingface}
export WIKI_ASSIST_WIKI=http://127.0.0.1:${WIKI_PORT:-8801}
export PIP_COMPILE=0  # compiling every library would take most of the time
export KMP_AFFINITY=disabled  # PyTorch's OpenMP asks Wine about processors in a way that it lacks
unset PYTHONPATH

# Wine's Python needs pipes, not a terminal or a file, for its standard streams.
run() { : | wine "$LAB/python/python.exe" run.py "$@" 2>&1 | cat; }

install() { run doctor; }

rows() {
  : | wine .venv/Scripts/python.exe -c "import tests.pictures as p; p.lighthouse().save('Łódź/tower.jpg')" 2>&1 | cat
  printf 'page_title,description,image_path\r\nPlymouth,A lighthouse on Plymouth Hoe,tower.jpg\r\n' >Łódź/rows.csv
}

caption() {
  rows
  run caption --engine onnx --rows 'Łódź\rows.csv' | tee /dev/stderr | grep '"text": "[^"]*Plymouth' >/dev/null
}

index() {
  rows
  run index add --folder Łódź --index 'Łódź\index'
  run suggest --rows 'Łódź\rows.csv' --index 'Łódź\index' | tee /dev/stderr | grep tower.jpg >/dev/null
}

app() {
  local url=http://127.0.0.1:$PORT
  run --port "$PORT" &
  curl -fsS --retry 200 --retry-delay 3 --retry-all-errors "$url/" 2>/dev/null | grep -c wiki-assist
  curl -fsS "$url/api/v1/review" --json '{"article": "Discs", "with_captions": true}' | grep -c '"text":'
  curl -fsS "$url/api/v1/health"
  wineserver -k  # this prefix's processes alone
}

tests() { run test -q -m quick; }

# Python 3.12 calls functions that Wine 8 lacks.
[ -d "$LAB/python" ] || micromamba create -y -q -p "$LAB/python" --platform win-64 -c conda-forge python=3.11
[ -d "$WINEPREFIX" ] || wine winecfg -v win10
# Libraries written in Rust take their random numbers from a file that Wine 8 lacks.
printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$LAB/random.def"
x86_64-w64-mingw32-ld --shared -e 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$LAB/random.def"
# Files that the project no longer has must not linger in the copy.
[ ! -d "$COPY" ] || find "$COPY" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -r {} +
mkdir -p "$COPY/Łódź" "$LAB/passed"
git -C "$PROJECT" ls-files -z | tar -C "$PROJECT" --null -T - -c | tar -C "$COPY" -x
cd "$COPY"
trap 'wineserver -k || true' EXIT
for step in ${@:-install caption index app tests}; do
  if [ $# -eq 0 ] && [ -f "$LAB/passed/$step" ]; then continue; fi
  echo "== $step"
  rm -f "$LAB/passed/$step"
  "$step"
  touch "$LAB/passed/$step"
done
echo "== passed"
