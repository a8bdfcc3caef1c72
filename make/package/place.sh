#!/bin/sh
# place.sh install|uninstall DESTDIR PREFIX, with make/install.mk's manifest on standard input.
set -eu
action=$1 staging=$2 prefix=$3
case $prefix in
/*) ;;
*) echo "PREFIX must be an absolute path, not '$prefix'" >&2; exit 2 ;;
esac
root=$staging$prefix

while read -r mode source path; do
    if [ "$action" = uninstall ]; then
        rm -f "$root/$path"
    elif [ "$mode" = link ]; then
        ln -sf "$source" "$root/$path"
    else
        install -D -m "$mode" "$source" "$root/$path"
    fi
done

if [ "$action" = uninstall ]; then
    for ours in include/offerlab share/offerlab share/doc/offerlab; do
        [ ! -d "$root/$ours" ] || find "$root/$ours" -type d -empty -delete
    done
fi

# The loader finds libraries under these prefixes through a cache that only root can refresh.
case $staging:$(id -u):${prefix%/} in
:0:/usr | :0:/usr/local) PATH=$PATH:/sbin ldconfig ;;
esac
echo "offerlab is ${action}ed: $root"
