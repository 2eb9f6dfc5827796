#!/bin/sh
# Fetch Chart.js, which the report inlines, with its licence. Needs npm.
set -eu
target="$(cd "$(dirname "$0")/.." && pwd)/src/mixtron/report/page/vendor"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
mkdir -p "$target"

tar xzf "$(npm pack --silent chart.js@4.6.4)"
sed '/^\/\/# sourceMappingURL/d' package/dist/chart.umd.min.js > "$target/chart.umd.min.js"
cat package/LICEN[CS]E* > "$target/chart.js.LICENSE"
