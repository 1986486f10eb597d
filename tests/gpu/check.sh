#!/usr/bin/env bash
# Checks and times Verisim on a GPU in under 8 minutes, from the bundle of make-bundle.sh. It needs
# no network, goes on after a failure, and ends with a summary.
#
#   bash check.sh [--rehearse] [LOG_FOLDER]
#
# --rehearse needs no GPU: the tests' double stands in for it, and the benchmark is tiny.
# PYTHON names the Python that has PyTorch.
set -uo pipefail

bundle=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
python=${PYTHON:-python3}
rehearsal=()
[[ ${1:-} != --rehearse ]] || { rehearsal=(--rehearse) && shift; }
logs=$(realpath -m -- "${1:-$(mktemp -d -t verisim-logs-XXXXXX)}")
work=$(mktemp -d -t verisim-check-XXXXXX)
trap 'rm -rf "$work"' EXIT

# Seconds from the start. The checks run side by side; the benchmark then has the card to itself.
checks_end=150 bench_end=460
absent=77

mkdir -p "$logs" "$work/results" "$work/bench/app/cli" || exit
"$python" -W ignore -m tarfile --extract "$bundle/payload.tar.xz" "$work" || exit
cd "$work" || exit

# PyTorch's wheels come first, since their cuDNN, cuBLAS and NCCL belong together.
nvidia_folders() {
    "$python" -c '
import pathlib, sys
for place in sys.path:
    print(*pathlib.Path(place).glob("nvidia/*/lib"), sep=":", end=":")'
    local nvcc
    nvcc=$(readlink -f "$(type -P nvcc)") && printf '%s/lib64:' "${nvcc%/bin/*}"
    printf '%s' "${CUDA_HOME:-/usr/local/cuda}/lib64:/usr/local/nvidia/lib64"
}

# Only our programs get our libraries: PyTorch brings other versions of some.
libraries=$(echo "$work/lib:$(nvidia_folders):${LD_LIBRARY_PATH:-}" | sed -E 's/:+/:/g; s/:$//')
module=libverisim-cuda.so
[[ ! ${rehearsal[*]} ]] || module=libcuda-double-host.so
export VERISIM_CUDA_MODULE=$work/lib/$module VERISIM_SHARED=$work/shared VERISIM_TEST_DEVICE=cuda
export VERISIM_MPI_MODULE=$work/lib/libverisim-mpi.so
export TMPDIR=$work PYTHONUNBUFFERED=1 LC_ALL=C.UTF-8
verisim=$work/bench/app/cli/verisim
printf '#!/usr/bin/env bash\nLD_LIBRARY_PATH=%q exec %q "$@"\n' "$libraries" "$work/bin/verisim" >"$verisim"
chmod +x "$verisim"

# Runs a command in the time that is left to its part.
limited() {
    ((end > SECONDS)) || return 124
    timeout --kill-after 5 $((end - SECONDS)) "$@"
}

ours() {
    LD_LIBRARY_PATH=$libraries OMP_NUM_THREADS=2 OMP_WAIT_POLICY=passive limited "$@"
}

# part NAME END COMMAND...: the last line that the command prints explains a failure or a skip.
part() {
    local name=$1 end=$2 start=$SECONDS verdict
    "${@:3}" >"$logs/$name.log" 2>&1 </dev/null
    case $? in
    0) verdict=passed ;;
    "$absent") verdict="skipped: $(tail -n 1 "$logs/$name.log")" ;;
    124 | 137) verdict="FAILED: out of time" ;;
    *) verdict="FAILED: $(grep . "$logs/$name.log" | tail -n 1 | cut -c -200)" ;;
    esac
    printf '%-14s %4d s  %s\n' "$name" $((SECONDS - start)) "$verdict" | tee "results/$name"
}

# A failed assertion ends a test program, so it is started again for the cases after that one.
test_cases() {
    local cases skipped=() failed=() status ran
    mapfile -t cases < <(ours "bin/$1" -l | sed -n 's|^# /|/|p')
    ((${#cases[@]})) || { echo "$1 lists no cases" && return 1; }
    while ((${#cases[@]})); do
        ours "bin/$1" "${skipped[@]}" >"$1.tap" 2>&1
        status=$?
        grep -v '# SKIP$' "$1.tap"
        ((status != 124 && status != 137)) || return 124
        ((status != 0)) || break
        for ran in "${cases[@]}"; do
            cases=("${cases[@]:1}") skipped+=(-s "$ran")
            grep -qE "^ok [0-9]+ $ran( |\$)" "$1.tap" || break
        done
        failed+=("$ran")
    done
    ((${#failed[@]} == 0)) || { echo "${#failed[@]} failed: ${failed[*]}" && return 1; }
}

check_memory() {
    local tool status
    tool=$(PATH=$PATH:${CUDA_HOME:-/usr/local/cuda}/bin type -P compute-sanitizer) ||
        { echo "compute-sanitizer is not installed" && return "$absent"; }
    ours "$tool" --tool memcheck --report-api-errors no --error-exitcode 1 bin/test-device 2>&1 |
        tee sanitizer.out
    status=${PIPESTATUS[0]}
    grep -q 'Device not supported' sanitizer.out || return "$status"
    echo "compute-sanitizer does not support this device"
    return "$absent"
}

# The losses after a few updates show whether the cards averaged their gradients as the CPUs did.
check_two_ranks() {
    local cards device look
    cards=$(nvidia-smi --list-gpus 2>/dev/null | grep -c ^GPU)
    if ((cards < 2)) && [[ ! ${rehearsal[*]} ]]; then
        echo "needs two cards, and found $cards"
        return "$absent"
    elif [[ -e bin/mpirun ]]; then
        export PATH=$work/bin:$PATH OPAL_PREFIX=$work PMIX_PREFIX=$work PRTE_PREFIX=$work
    elif [[ ! -e $VERISIM_MPI_MODULE ]] || ! type -P mpirun; then
        echo "needs MPI"
        return "$absent"
    fi
    export HOME=$work OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_pml=ob1 \
        OMPI_MCA_btl=self,vader NCCL_DEBUG=VERSION NCCL_DEBUG_FILE=/dev/stderr
    for look in plain camera; do
        ours bin/verisim simulate --out $look --look $look --count 8 --size 64x64 || return
    done
    ours bin/verisim new pair --synthetic plain --real camera || return
    for device in cpu cuda; do
        ours mpirun --host localhost:2 -n 2 --bind-to none bin/verisim train pair --run $device \
            --device $device --precision f32 --preset quick --size 32x32 --steps 4 \
            --set generator_width=4 --set discriminator_width=4 --json >$device.json || return
    done
    "$python" -c '
import json, math, sys
cpu, cuda = (json.load(open(name))["losses"] for name in sys.argv[1:])
print("on two CPUs:", cpu, "on two cards:", cuda)
sys.exit(not cpu or not all(math.isclose(cuda[k], cpu[k], rel_tol=2e-3) for k in cpu))' cpu.json cuda.json
}

describe() {
    nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv,noheader
    LD_LIBRARY_PATH=$libraries ldd "$VERISIM_CUDA_MODULE" | grep -E 'libcu|libnccl|not found'
    ours bin/verisim doctor --device cuda
}

benchmark() {
    limited "$python" bench/bench.py --build bench "${rehearsal[@]}" gpu "$@"
}

part doctor 30 describe
part device $checks_end test_cases test-device &
for name in convolution golden segmenter translation; do
    part $name $checks_end test_cases test-$name &
done
part sanitizer $checks_end check_memory &
part two-ranks $checks_end check_two_ranks &
part peer-compile $checks_end benchmark --precompile &
wait
part benchmark $bench_end benchmark

for result in results/*; do
    [[ $result != */doctor && $result != */benchmark && $(<"$result") == *FAILED* ]] || continue
    printf '\n=== %s\n' "${result#*/}"
    grep -v '^ok \|^# \(Start\|End\) of\|^# random\|^TAP \|^1\.\.' "$logs/${result#*/}.log" | tail -n 12 | cut -c -240
done
printf '\n=== doctor\n%s\n\n=== benchmark\n%s\n' "$(<"$logs/doctor.log")" "$(<"$logs/benchmark.log")"
printf '\n=== summary, after %d s; the logs are in %s\n' "$SECONDS" "$logs"
cat results/*
[[ ! ${rehearsal[*]} ]] || echo "This was a rehearsal: nothing ran on a GPU."
! grep -q FAILED results/*
