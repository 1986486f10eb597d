# shellcheck shell=bash
# Finds or installs CUDA and MPI. A function that succeeds has set the toolkit's variables:
# `nvcc`, `host_compiler` and `nvidia_paths`, or `mpirun`.
# shellcheck disable=SC2034

: "${root:?}"

system=/usr
driver_record=/proc/driver/nvidia/version
# Runs on every driver since 525 and on every card that Verisim supports.
cuda_for_any_driver=12.9

path_of() {
    local path
    path=$(type -P "$1") && realpath --no-symlinks -- "$path"
}

find_nvcc() {
    path_of "${CUDA_HOME:-/nonexistent}/bin/nvcc" || path_of nvcc ||
        path_of "$system/local/cuda/bin/nvcc"
}

# Prints the folder that holds cuDNN 9's headers, for the toolkit in $1.
find_cudnn() {
    local folder
    for folder in ${CUDNN_ROOT:+"$CUDNN_ROOT/include"} "$1/include" \
        "$system/include/$HOSTTYPE-linux-gnu" "$system/include"; do
        grep -qs '^#define CUDNN_MAJOR 9' "$folder"/cudnn_version*.h && echo "$folder" && return
    done
}

# Prints what this machine shows of CUDA, without starting anything slow.
cuda_signs() {
    local nvcc
    if nvcc=$(find_nvcc); then
        echo "$nvcc"
        find_cudnn "${nvcc%/bin/nvcc}" || true
    fi
    if type -P nvidia-smi >/dev/null || [[ -e $driver_record ]]; then
        echo driver
    fi
}

# Prints the newest CUDA that the driver supports. Login nodes often have an nvidia-smi but no driver.
driver_cuda() {
    local release
    if [[ $(timeout 60 nvidia-smi 2>/dev/null) =~ CUDA[A-Z\ ]*Version:\ *([0-9]+\.[0-9]+) ]]; then
        echo "${BASH_REMATCH[1]}"
    elif [[ -e $driver_record && $(<"$driver_record") =~ \ ([0-9]{3})\.[0-9] ]]; then
        release=${BASH_REMATCH[1]}
        ((release >= 580)) && echo 13.0 && return
        ((release >= 525)) && echo "$cuda_for_any_driver" && return
        echo 11.8
    fi
}

# Our compiler must not see the system's other headers and libraries, so NVIDIA's are linked apart.
link_system_cudnn() {
    local cache file kind
    find_cache
    nvidia_paths=$cache/system-cudnn
    mkdir -p "$nvidia_paths"/{include,lib}
    for file in "$system"/include/{,"$HOSTTYPE"-linux-gnu/}{cudnn*,nccl}.h \
        "$system"/{lib64,lib,lib/"$HOSTTYPE"-linux-gnu}/lib{cudnn*,nccl}.so*; do
        [[ $file == *.h ]] && kind=include || kind=lib
        [[ ! -e $file ]] || ln -sf "$file" "$nvidia_paths/$kind"
    done
}

# system_cuda LIMIT: the machine's own toolkit, unless a driver for CUDA LIMIT could not run it.
system_cuda() {
    local headers
    nvcc=$(find_nvcc) && headers=$(find_cudnn "${nvcc%/bin/nvcc}") &&
        host_compiler=$(path_of "${NVCC_CCBIN:-g++}") &&
        [[ $("$nvcc" --version) =~ release\ ([0-9]+) ]] || return
    ((BASH_REMATCH[1] >= 12)) && [[ ! $1 || ${BASH_REMATCH[1]} -le ${1%.*} ]] || return
    nvidia_paths=${headers%/include}
    [[ $headers != "$system"/include* ]] || link_system_cudnn
    nvidia_paths+=${NCCL_ROOT:+,$NCCL_ROOT}
}

# conda_cuda LIMIT: conda-forge's newest toolkit up to CUDA LIMIT.
conda_cuda() {
    local prefix
    if ((${1%.*} < 12)); then
        say "the NVIDIA driver supports CUDA $1, and Verisim needs 12.0 or newer"
        return 1
    fi
    CONDA_OVERRIDE_CUDA=$1 need_environment "$root/environment-cuda.yml" \
        "cuda-version>=${1%.*},<=$1" || return
    nvcc=$prefix/bin/nvcc host_compiler=$prefix/bin/g++ nvidia_paths=
}

system_mpi() {
    mpirun=$(path_of mpirun)
}

conda_mpi() {
    local prefix
    need_environment "$root/environment-mpi.yml" && mpirun=$prefix/bin/mpirun
}
