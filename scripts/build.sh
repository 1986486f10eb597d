# shellcheck shell=bash
# Keeps the folder `build` up to date, with CUDA and MPI where they are wanted and work.
#
# The folder remembers its toolkits in the file `ready`, whose time is that of its last check. So
# the machines that share it agree, and starting an unchanged build takes no lock and no tool.

: "${root:?}"
# shellcheck source=scripts/environment.sh
source "$root/scripts/environment.sh"
# shellcheck source=scripts/toolkits.sh
source "$root/scripts/toolkits.sh"

build=$(realpath -m -- "${VERISIM_BUILD:-$root/build}")
asked_cuda=${VERISIM_CUDA:-} asked_mpi=${VERISIM_MPI:-}
read -ra meson_options <<<"${VERISIM_MESON_OPTIONS:-}"
preparing=''
programs_failed=2

[[ $asked_cuda =~ ^([01]|[1-9][0-9]\.[0-9]+)?$ ]] ||
    die "VERISIM_CUDA is 0, 1 or a version such as 12.4, not '$asked_cuda'"
[[ $asked_mpi =~ ^[01]?$ ]] || die "VERISIM_MPI is 0 or 1, not '$asked_mpi'"

# `cuda_seen` and `mpi_seen` are what the machine showed when the choice was made.
recall() {
    built_for='' prepared='' mpirun='' mpi_seen='' mpi_failed=''
    nvcc='' host_compiler='' nvidia_paths='' cuda_limit='' cuda_seen='' cuda_failed=''
    # shellcheck source=/dev/null
    [[ ! -e $build/ready ]] || source "$build/ready"
}

remember() {
    local name
    built_for="$prefix $root ${meson_options[*]}"
    for name in built_for prepared mpirun mpi_seen mpi_failed \
        nvcc host_compiler nvidia_paths cuda_limit cuda_seen cuda_failed; do
        printf '%s=%q\n' "$name" "${!name}"
    done >"$build/ready.part"
    touch -r "$1" "$build/ready.part"
    mv "$build/ready.part" "$build/ready"
}

cuda_is_settled() {
    local signs
    case $asked_cuda in
    0) [[ ! $nvcc ]] ;;
    1) [[ -x $nvcc || ($nvcc && $prepared) ]] ;;
    ?*) [[ $nvcc && $cuda_limit == "$asked_cuda" ]] ;;
    *)
        [[ $prepared || -x $nvcc ]] && return
        signs=$(cuda_signs)
        [[ ! $nvcc && (! $signs || $signs == "$cuda_seen") ]]
        ;;
    esac
}

mpi_is_settled() {
    local signs
    if [[ $asked_mpi == 0 ]]; then
        [[ ! $mpirun ]]
    elif [[ $asked_mpi && ! $mpirun ]]; then
        false
    elif [[ ! $prepared ]]; then
        signs=$(path_of mpirun) || true
        [[ (! $mpirun || -x $mpirun) && (! $signs || $signs == "$mpi_seen" || $signs == "$mpirun") ]]
    fi
}

is_ready() {
    [[ ! $preparing && ! -e $build.started && $built_for == "$prefix $root ${meson_options[*]}" &&
        -x $build/app/cli/verisim && -x $build/ui/verisim-studio ]] &&
        cuda_is_settled && mpi_is_settled &&
        [[ ! $(find "$root"/{meson.build,meson.options,app,engine,po,resources,ui} \
            -newer "$build/ready" -print -quit 2>/dev/null) ]]
}

use_toolkits() {
    [[ ! $nvcc ]] || export PATH=${nvcc%/*}:$PATH NVCC_CCBIN=$host_compiler
    [[ ! $mpirun ]] || export PATH=${mpirun%/*}:$PATH MPICC=${mpirun%/*}/mpicc
    use_tools
}

# Starts afresh if the environment, the project's place or the caller's options changed.
configure() {
    local wanted="$prefix $root ${meson_options[*]}" toolkits="$nvcc $host_compiler $nvidia_paths $mpirun"
    local known='' output options=(-Dcuda=disabled -Dmpi=disabled "-Dnvidia_paths=$nvidia_paths")
    [[ ! $nvcc ]] || options[0]=-Dcuda=enabled
    [[ ! $mpirun ]] || options[1]=-Dmpi=enabled
    [[ ! -e $build/configured-for ]] || known=$(<"$build/configured-for")
    if [[ $known == "$wanted"$'\n'"$toolkits" ]]; then
        return
    elif [[ $known == "$wanted"$'\n'* ]]; then
        options+=(--reconfigure --clearcache)
        printf '%s\n%s' "$wanted" unfinished >"$build/configured-for"
    elif [[ -d $build/meson-private ]]; then
        options+=(--wipe)
    fi
    if ! output=$(meson setup "${options[@]}" "${meson_options[@]}" "$build" "$root" 2>&1); then
        say "$output"
        return 1
    fi
    printf '%s\n%s' "$wanted" "$toolkits" >"$build/configured-for"
}

compile() {
    [[ $(ninja -C "$build" -n "$@") == *"no work to do"* ]] && return
    say "building"
    ninja -C "$build" "$@"
}

# list_targets GROUP...: prints the files that ninja's groups, such as `all`, stand for.
list_targets() {
    local group
    for group; do
        ninja -C "$build" -t query "$group" | sed -n '/^  outputs:/,$d; s/^    //p'
    done
}

# Builds all but the tests, with the toolkits that are set. Only modules use those, so the status
# tells a fault in the programs apart.
attempt() (
    use_toolkits
    configure && compile build.ninja || exit 1
    compile app/cli/verisim ui/verisim-studio || exit "$programs_failed"
    mapfile -t targets < <(list_targets all | grep -v ^tests/)
    compile "${targets[@]}" || exit 1
)

# The machine's own MPI is the one that works there, so conda-forge's never takes its place.
add_mpi() {
    mpi_seen='' mpi_failed=''
    [[ $asked_mpi != 0 ]] || return 0
    if system_mpi; then
        mpi_seen=$mpirun
    elif [[ $asked_mpi || $installed_mpi ]]; then
        conda_mpi || exit
    else
        return 0
    fi
    attempt && return
    [[ ! $asked_mpi ]] || die "the build with the MPI of $mpirun failed"
    mpirun='' mpi_failed=yes
}

add_cuda() {
    cuda_seen='' cuda_failed='' cuda_limit=$asked_cuda
    [[ $asked_cuda != 0 ]] || return 0
    cuda_seen=$(cuda_signs)
    [[ $asked_cuda == *.* ]] || cuda_limit=$(driver_cuda)
    cuda_limit=${cuda_limit:-$installed_cuda}
    if system_cuda "$cuda_limit"; then
        attempt && return
        say "the build with $nvcc failed"
        cuda_failed=yes
    fi
    if [[ $cuda_limit || $asked_cuda ]]; then
        cuda_failed=
        conda_cuda "${cuda_limit:-$cuda_for_any_driver}" && attempt && return
        [[ ! $asked_cuda ]] || die "CUDA was asked for, but cannot be built; VERISIM_CUDA=0 does without"
        cuda_failed=yes
    fi
    nvcc='' host_compiler='' nvidia_paths=''
}

# Adds one toolkit at a time to a build that works, so that a failure has one cause.
rebuild() {
    local step steps=() status=0 installed_cuda='' installed_mpi=''
    [[ ! $preparing ]] || prepared=
    mpi_is_settled || mpirun='' steps+=(add_mpi)
    cuda_is_settled || nvcc='' nvidia_paths='' host_compiler='' steps+=(add_cuda)
    attempt || status=$?
    if ((status != 0)); then
        [[ $status != "$programs_failed" && ! $prepared && $nvcc$mpirun ]] || die "the build failed"
        say "trying without CUDA and MPI first"
        [[ $nvcc != "${prefix%/*}"/* ]] || installed_cuda=${cuda_limit:-$cuda_for_any_driver}
        [[ $mpirun != "${prefix%/*}"/* ]] || installed_mpi=yes
        mpirun='' nvcc='' nvidia_paths='' host_compiler='' steps=(add_mpi add_cuda)
        attempt || die "the build failed"
    fi
    for step in "${steps[@]}"; do
        "$step"
    done
    # The last toolkit that was tried may have been left out.
    [[ ! $cuda_failed$mpi_failed ]] || attempt || die "the build failed"
}

update() {
    recall
    is_ready && return
    # A file saved during the build is newer than this one.
    touch "$build.started"
    rebuild
    prepared=$prepared$preparing
    remember "$build.started"
    rm "$build.started"
}

# Sets `prefix`, and the toolkits' variables.
need_build() {
    need_environment "$root/environment.yml"
    recall
    if ! is_ready; then
        with_lock "$build.lock" update
        recall
    fi
    [[ ! $cuda_failed || $asked_cuda ]] ||
        say "CUDA could not be built, so the CPU computes. VERISIM_CUDA=1 tries again"
    [[ ! $mpi_failed || $asked_mpi ]] ||
        say "$mpi_seen could not be built with, so there is no MPI. VERISIM_MPI=1 tries again"
}
