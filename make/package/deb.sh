#!/bin/sh
# deb.sh VERSION SOVERSION WORK OUT packs what is installed under WORK/debian/offerlab into OUT.
set -eu
version=$1 soversion=$2 out=$(realpath "$4")
command -v dpkg-shlibdeps >/dev/null || { echo "make deb needs the package dpkg-dev." >&2; exit 1; }
umask 022
cd "$3"
root=debian/offerlab
binaries="$root/usr/bin/offerlab $(find $root/usr/lib -type f -name '*.so*')"

strip --strip-unneeded $binaries
strip --strip-debug $root/usr/lib/libofferlab.a
gzip -9n $root/usr/share/man/man1/offerlab.1
mv $root/usr/share/doc/offerlab/LICENSE $root/usr/share/doc/offerlab/copyright

mkdir $root/DEBIAN
echo 'Source: offerlab' >debian/control # dpkg-shlibdeps insists on one.
echo "libofferlab $soversion offerlab (>= $version)" >$root/DEBIAN/shlibs
echo 'activate-noawait ldconfig' >$root/DEBIAN/triggers
libraries=$(dpkg-shlibdeps -O --warnings=0 $binaries)
(cd $root && find usr -type f -exec md5sum {} + | sort -k 2 >DEBIAN/md5sums)

cat >$root/DEBIAN/control <<END
Package: offerlab
Version: $version
Architecture: $(dpkg --print-architecture)
Maintainer: ${MAINTAINER:-The offerlab project}
Installed-Size: $(du -sk --apparent-size $root/usr | cut -f 1)
Depends: ${libraries#shlibs:Depends=}, libprotobuf-c-dev, libcmocka-dev, pkg-config
Section: devel
Priority: optional
Description: tests Apache Mesos schedulers without a cluster
 Drives a scheduler against a simulated Mesos master, verifies what it
 launches and compares what happened with golden files. Includes the C
 library and its headers.
END
dpkg-deb --root-owner-group --build $root "$out"
