#!/usr/bin/env bash
# Makes the folder that proves Verisim on a bare, offline GPU host: copy it there, and run check.sh.
#
#   tests/gpu/make-bundle.sh [FOLDER]    by default build-bundle/, which git ignores
#
# The golden files come from $VERISIM_SHARED/golden. The module is built as ./run would build it,
# and VERISIM_CUDA names another version of CUDA than 13.0.
set -euo pipefail

root=$(readlink -f -- "$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")/../..")
: "${VERISIM_CUDA:=13.0}" "${VERISIM_MPI:=1}"
# shellcheck source=scripts/build.sh
source "$root/scripts/build.sh"

folder=${1:-$root/build-bundle}
golden=${VERISIM_SHARED:-$root/../shared}/golden
largest=50000000
programs=(app/cli/verisim tests/gpu/test-device tests/engine/test-{convolution,golden,segmenter,translation})
modules=(engine/backends/cuda/libverisim-cuda.so tests/gpu/libcuda-double-host.so)

[[ -d $golden ]] || die "$golden is missing; set VERISIM_SHARED to the folder that holds golden/"
need_build
use_toolkits
[[ ! $mpirun ]] || modules+=(engine/backends/mpi/libverisim-mpi.so)
with_lock "$build.lock" compile "${programs[@]}" "${modules[@]}"

stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p "$stage"/{bin,lib,shared,bench} "$folder"

# add_libraries FROM FILE...: adds the libraries under the folder FROM that the files load.
add_libraries() {
    local name path
    ldd "${@:2}" | while read -r name _ path _; do
        [[ $path != "$1"/* || -e $stage/lib/$name ]] || cp -L "$path" "$stage/lib/$name"
    done
}

cp "${programs[@]/#/$build/}" "$stage/bin"
cp "${modules[@]/#/$build/}" "$stage/lib"
needed=$(readelf -d "$stage/lib/libverisim-cuda.so")
[[ $VERISIM_CUDA != *.* || $needed == *"libcudart.so.${VERISIM_CUDA%.*}"* ]] ||
    die "$nvcc is not of CUDA $VERISIM_CUDA"
add_libraries "$prefix" "${programs[@]/#/$build/}" "${modules[@]/#/$build/}"

# conda-forge's Open MPI can be moved. With any other MPI, the host needs the same one.
mpi=${mpirun%/bin/mpirun}
if [[ -d $mpi/conda-meta && -e $mpi/bin/prterun ]]; then
    mkdir "$stage/share"
    cp -L "$mpi"/bin/{mpirun,prterun,prted} "$stage/bin"
    cp -r "$mpi"/share/{openmpi,pmix,prte} "$stage/share"
    add_libraries "$mpi" "$mpi"/bin/{mpirun,prterun} "$build/${modules[-1]}"
fi

chmod -R u+w "$stage"
strip --strip-debug "$stage"/bin/* "$stage"/lib/*
cp -r --no-preserve=mode "$golden" "$stage/shared"
cp "$root"/tests/bench/*.py "$stage/bench"

tar -C "$stage" -c . | xz -6 -T0 >"$folder/payload.tar.xz"
cp "$root/tests/gpu/check.sh" "$folder"
size=$(stat -c %s "$folder/payload.tar.xz")
((size < largest)) || die "the bundle has $size bytes, and should have under $largest"
echo "$folder has $((size / 1000000)) MB. On the GPU host, run: bash ${folder##*/}/check.sh"
