#!/bin/sh
# Install the browser and the LaTeX that the report's tests use, if they are missing and we may.
# Without them those tests are skipped, and say so.
set -eu
missing=""
command -v chromium > /dev/null || command -v google-chrome > /dev/null || missing="chromium"
command -v pdflatex > /dev/null || missing="$missing texlive-latex-recommended cm-super-minimal"
if [ -n "$missing" ] && [ "$(id -u)" = 0 ] && command -v apt-get > /dev/null; then
    echo "installing $missing" >&2
    export DEBIAN_FRONTEND=noninteractive
    apt-get update -qq
    # shellcheck disable=SC2086
    apt-get install -qq --yes --no-install-recommends $missing > /dev/null
fi
