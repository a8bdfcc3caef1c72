#!/bin/sh
# dist.sh NAME TARBALL packs the sources under the folder NAME. The same sources give the same bytes.
set -eu

if [ -e .git ]; then
    sources() { git ls-files -z; }
    when=$(git log -1 --format=%ct)
else
    sources() { find . \( -path ./build -o -name node_modules \) -prune -o ! -type d -printf '%P\0'; }
    when=$(date -r Makefile +%s)
fi

sources | LC_ALL=C sort -z | tar --create --file "$2" --use-compress-program 'gzip -9n' \
    --transform "s,^,$1/,S" --owner 0 --group 0 --numeric-owner --mode u+w,go-w,a+rX \
    --mtime "@${SOURCE_DATE_EPOCH:-$when}" --null --files-from -
