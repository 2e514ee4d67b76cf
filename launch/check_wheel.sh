#!/usr/bin/env bash
# Installs the package alone, outside the checkout, and uses it as a new user would.
#
#   launch/check_wheel.sh          from a wheel built of the files that git does not ignore
#   launch/check_wheel.sh --git    from the checkout's git URL, which gives the last commit
#
# PYTHON chooses the interpreter.
set -euo pipefail
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

"${PYTHON:-python3}" -m venv venv
source venv/bin/activate
pip install --quiet --disable-pip-version-check uv

if [[ ${1:-} == --git ]]; then
  package="chemextract @ git+file://$checkout"
else
  # A copy, because setuptools would put whatever lies in an old build/ into the wheel.
  mkdir source
  git -C "$checkout" ls-files -z --cached --others --exclude-standard | tar -C "$checkout" --null -T - -cf - | tar -C source -xf -
  uv build --quiet --wheel --out-dir dist source
  rm -r source
  package=$(echo "$scratch"/dist/*.whl)
  echo "Built $(basename "$package"), $(du -m "$package" | cut -f1) MB."
  for platform in x86_64-pc-windows-msvc aarch64-apple-darwin; do
    echo "$package" | uv pip compile --quiet --only-binary :all: --python-platform $platform - >/dev/null
    echo "The base install resolves to wheels on $platform."
  done
fi
uv pip install --quiet "$package"

expect() { grep -q -- "$1" "$2" || { echo "check_wheel: $2 lacks $1" >&2; exit 1; }; }

cp "$checkout"/examples/{case_report.txt,synthesis.txt} .
chemextract extract case_report.txt synthesis.txt >found.jsonl
expect MESH:D002945 found.jsonl
expect AdverseEffect found.jsonl
chemextract extract found.jsonl --steps= --output=found.html
expect cisplatin found.html
chemextract compounds case_report.txt --output=compounds.xlsx

echo "ヘパリンを投与した。" >japanese.txt
chemextract extract japanese.txt 2>message.txt && exit 1
expect 'chemextract\[ja\]' message.txt

chemextract train --workdir=tiny --config.train=found.jsonl --config.dev=found.jsonl \
  --config.epochs=12 --config.batch_rows=4 --config.sizes.lstm=32
chemextract extract case_report.txt --model=tiny >retrained.jsonl
expect '"tiny+en"' retrained.jsonl
expect MESH:D002945 retrained.jsonl
echo "The installed package extracts and trains on $(python --version)."
