# shellcheck shell=bash
# Environments and tests, for ./run and the scripts in .ci. The caller sets `root`.

: "${root:?}"

micromamba_release=2.9.0-0
micromamba_sha256_x86_64=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
micromamba_sha256_aarch64=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7

say() {
    printf 'run: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

sha256() {
    local sum
    sum=$(sha256sum <"$1")
    echo "${sum%% *}"
}

# Sets `cache`. Conda packages write their folder, unquoted, into scripts and compiler settings,
# so they break in one whose path has a space or a character special to the shell.
find_cache() {
    local home=~
    cache=${XDG_CACHE_HOME:-$home/.cache}/verisim
    if [[ $cache != /* || $cache == *[^[:alnum:]/._@+-]* ]]; then
        cache=/var/tmp/verisim-$UID
    fi
    (umask 077 && mkdir -p "$cache") || die "cannot make $cache; set XDG_CACHE_HOME to another folder"
    [[ -O $cache ]] || die "$cache belongs to someone else; set XDG_CACHE_HOME to another folder"
}

# with_lock FILE COMMAND...: runs the command while no other process holds FILE.
with_lock() {
    (
        if ! flock --nonblock 9; then
            say "waiting for another ./run to finish setting up"
            flock 9
        fi
        "${@:2}" 9>&-
    ) 9>"$1" </dev/null >&2
}

fetch_micromamba() {
    local target=$1 platform expected url
    case $HOSTTYPE in
    x86_64) platform=linux-64 expected=$micromamba_sha256_x86_64 ;;
    aarch64) platform=linux-aarch64 expected=$micromamba_sha256_aarch64 ;;
    *) die "no micromamba is known for $HOSTTYPE; install micromamba, mamba or conda" ;;
    esac
    url=${VERISIM_MICROMAMBA_MIRROR:-https://github.com/mamba-org/micromamba-releases/releases/download}
    url+=/$micromamba_release/micromamba-$platform

    say "found no micromamba, mamba or conda; fetching $url"
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --connect-timeout 30 --output "$target.part" "$url"
    elif command -v wget >/dev/null; then
        wget --no-verbose --timeout 30 --tries 2 --output-document "$target.part" "$url"
    else
        die "fetching micromamba needs curl or wget"
    fi || die "cannot fetch $url"
    if [[ $(sha256 "$target.part") != "$expected" ]]; then
        rm "$target.part"
        die "$url does not have the expected checksum, so it was discarded"
    fi
    chmod +x "$target.part"
    mv "$target.part" "$target"
}

# Sets `client`. An initialised shell has these as functions, and names the programs in variables.
find_client() {
    local name
    for name in micromamba mamba "${MAMBA_EXE:-}" conda "${CONDA_EXE:-}"; do
        client=$(type -P "$name") && return
    done
    client=$cache/micromamba-$micromamba_release
    [[ -x $client ]] || fetch_micromamba "$client"
    export MAMBA_ROOT_PREFIX=$cache/mamba
}

create_environment() {
    local file=$1 prefix=$2 client packages
    [[ -e $prefix/.complete ]] && return
    find_client
    say "installing the packages of ${file##*/} into $prefix; this happens once"
    # Named one by one, since only plain `create` lets every client ignore the user's channels.
    mapfile -t packages < <(sed -n '/^dependencies:/,$ s/^ *- *//p' "$file" | tr -d '\r')
    rm -rf "$prefix"
    "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        "${packages[@]}" "${@:3}" || die "${client##*/} could not install the packages of $file"
    touch "$prefix/.complete"
}

# need_environment FILE [PACKAGE]: sets `prefix` to the environment that has these, made if need be.
need_environment() {
    local cache sum
    find_cache
    sum=$(sha256 "$1")
    prefix=$cache/env-${sum:0:16}${2:+-${2//[^[:alnum:].]/}}
    [[ -e $prefix/.complete ]] || with_lock "$cache/lock" create_environment "$1" "$prefix" "${@:2}"
}

# Lets GTK find the icons and schemas of `prefix`.
use_data() {
    export XDG_DATA_DIRS=$prefix/share:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}
}

# Builds with the tools and libraries of `prefix` alone, whatever the caller's shell has active.
use_tools() {
    export PATH=$prefix/bin:$PATH CC=gcc
    export PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig:$prefix/share/pkgconfig
    unset AR CFLAGS CPATH CPPFLAGS C_INCLUDE_PATH LDFLAGS LIBRARY_PATH PKG_CONFIG PKG_CONFIG_PATH \
        PYTHONHOME PYTHONPATH
}

# run_tests FOLDER [ARGUMENT]...: runs Meson's tests, and ends with the count of test cases.
run_tests() {
    local log=$1/meson-logs/testlog.json status=0
    rm -f "$log"
    meson test -C "$1" --no-rebuild --print-errorlogs "${@:2}" || status=$?
    python "$root/scripts/count_tests.py" "$log" || status=$?
    return "$status"
}
