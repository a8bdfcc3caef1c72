#!/bin/bash
# check.sh TARBALL installs offerlab from the tarball, from a package and from a git URL, and uses
# each as a newcomer would, after its sources and build tree are gone. All of it happens in one
# temporary folder: the package goes into a root of its own.
set -euo pipefail
tarball=$1
work=$(mktemp -d)
trap 'status=$?; [ $status = 0 ] || tail -n 40 "$work/log"; rm -rf "$work"' EXIT
unset MAKEFLAGS MAKELEVEL SANITIZE BUILD PREFIX DESTDIR
exec 3>&1
say() { echo "install: $*" >&3; }

# Optimising is most of a build's time, and is not what is tested here.
build() { make -j"$(nproc)" WERROR=1 CFLAGS=-O0 "$@"; }

unpack() { mkdir "$1" && tar -xf "$tarball" -C "$1" --strip-components 1; }

use() (
    prefix=$1
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    cd "$(mktemp -d -p "$work")"
    test "$(command -v offerlab)" = "$prefix/bin/offerlab"
    test "$(offerlab --version)" = "offerlab $(pkg-config --modversion offerlab)"
    offerlab init
    offerlab run
    cp -r "$prefix/share/doc/offerlab/examples/c" example
    make -C example test PKG_CONFIG="pkg-config --define-variable=prefix=$prefix"
)

use_the_extras() (
    prefix=$1
    export PATH=$prefix/bin:$PATH PKG_CONFIG_PATH=$prefix/lib/pkgconfig
    cd "$(mktemp -d -p "$work")"
    cp -r "$prefix"/share/doc/offerlab/examples/c/* .

    cc -o static ./*.c $(pkg-config --cflags offerlab) "$prefix/lib/libofferlab.a" \
        -Wl,--as-needed $(pkg-config --static --libs offerlab)
    ./static
    for compiler in g++ clang++; do
        $compiler -std=c++11 -Wall -Wextra -Werror -o from_cxx "$tests/from_cxx.cpp" \
            $(pkg-config --cflags --libs offerlab) -Wl,-rpath,"$prefix/lib"
        ./from_cxx
    done
    protoc-c --proto_path "$prefix/include" --c_out . offerlab/scheduler.proto
    python3 -m json.tool "$prefix"/share/offerlab/*.json >/dev/null

    page=$(MANWIDTH=100 man --warnings -l "$prefix/share/man/man1/offerlab.1" 2>warnings)
    [[ $page == *--no-golden* && ! -s warnings ]]
    source "$prefix/share/bash-completion/completions/offerlab"
    completed() {
        COMP_WORDS=(offerlab "$@") COMP_CWORD=$#
        _offerlab offerlab "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[*]}"
    }
    test "$(completed exp)" = explore
    test "$(completed run --ju)" = --junit
    test "$(completed diff --as myriad-0)" = myriad-0.4
)

assert_no_files() { test -z "$(find "$1" ! -type d 2>/dev/null)"; }

check_all() {
    unpack source
    build -C source install CC=gcc PREFIX="$work/from-tarball"
    build -C source deb CC=gcc
    build -C source install CC=gcc PREFIX=/opt/offerlab DESTDIR="$work/staged"
    make -C source uninstall PREFIX=/opt/offerlab DESTDIR="$work/staged"
    assert_no_files staged
    mv source/build/*.deb offerlab.deb
    rm -rf source
    use "$work/from-tarball"
    use_the_extras "$work/from-tarball"
    say "from the tarball, with gcc: ok"

    # This machine meets the declared dependencies; the private root's empty database cannot.
    apt-get install --simulate --no-install-recommends ./offerlab.deb
    dpkg-deb --field offerlab.deb Depends | grep libprotobuf-c1
    mkdir -p root/var/lib/dpkg/{info,updates} && touch root/var/lib/dpkg/status
    private_dpkg() {
        PATH=$PATH:/sbin dpkg --root "$work/root" --log /dev/null --force-depends --force-not-root "$@"
    }
    private_dpkg --install offerlab.deb
    use "$work/root/usr"
    private_dpkg --purge offerlab
    assert_no_files root/usr
    say "from the package: ok"

    unpack origin
    git -C origin init -q
    git -C origin add --all --force
    git -C origin -c user.name=offerlab -c user.email= commit -qm "Import the tarball"
    git clone -q "file://$work/origin" clone
    build -C clone install CC=clang PREFIX="$work/from-git"
    rm -rf origin clone
    use "$work/from-git"
    say "from a git URL, with clang: ok"
}

tests=$(dirname "$(realpath "$0")")
cd "$work"
(check_all) >log 2>&1
