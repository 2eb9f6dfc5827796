#!/bin/sh
# Fetch the scripts that the report inlines, with their licences. Needs npm.
set -eu
target="$(cd "$(dirname "$0")/.." && pwd)/src/mixtron/report/page/vendor"
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"
mkdir -p "$target"

take() {  # NAME VERSION SCRIPT
    tar xzf "$(npm pack --silent "$1@$2")"
    sed '/^\/\/# sourceMappingURL/d' "package/dist/$3" > "$target/$3"
    cat package/LICEN[CS]E* > "$target/$1.LICENSE"
    rm -r package
}
take chart.js 4.6.4 chart.umd.min.js
take tablesort 5.7.1 tablesort.min.js
