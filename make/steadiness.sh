#!/bin/sh
# steadiness.sh TIMES COMMAND...: the command must pass every time, with every core kept busy.
set -eu

times=$1
shift
hogs=
trap 'kill $hogs' EXIT
trap 'exit 130' INT TERM
for _ in $(seq "$(nproc)"); do
    while :; do :; done &
    hogs="$hogs $!"
done

for round in $(seq "$times"); do
    output=$("$@" 2>&1) || { printf '%s\nfailed in run %s of %s\n' "$output" "$round" "$times"; exit 1; }
done
echo "passed $times times running, under load"
