#!/usr/bin/env bash
# prepare.sh PROJECT SANDBOX: sets the real ./run over a toy project, on a machine that has the
# build tools but no conda client. SANDBOX/micromamba stands in for one, and its checksum is pinned.
set -euo pipefail

project=$1 sandbox=$2
toy="$sandbox/my clone"
mkdir -p "$toy"/{app/cli,engine,po,resources,ui,tests/bench} "$sandbox"/{bin,tools,elsewhere}
cp -r "$project"/{run,scripts,environment*.yml} "$toy"
ln -s "$toy/run" "$sandbox/link"

for name in bash cat chmod cp curl dirname find flock grep ln mkdir mv readlink realpath rm sed sh \
    sha256sum sleep timeout touch tr wget; do
    if path=$(type -P "$name"); then
        ln -s "$path" "$sandbox/bin/$name"
    fi
done

wrap() {
    # shellcheck disable=SC2016
    printf '#!/bin/sh\nPATH=$PATH:%q exec %q "$@"\n' "$PATH" "$(type -P "$2")" >"$sandbox/tools/$1"
    chmod +x "$sandbox/tools/$1"
}
wrap meson meson
wrap ninja ninja
wrap python python3

cat >"$sandbox/micromamba" <<END
#!/bin/sh
echo "\${0##*/} \$*" >>'$sandbox/installs'
echo "chatter from the client"
mkdir "\$5"
[ ! -e '$sandbox/offline' ] || exit 1
case \$* in
*cuda-nvcc*) cp -r '$sandbox/spare/cuda/bin' "\$5" ;;
*openmpi*) cp -r '$sandbox/spare/mpi/bin' "\$5" ;;
*) ln -s '$sandbox/tools' "\$5/bin" ;;
esac
END
chmod +x "$sandbox/micromamba"
sum=$(sha256sum <"$sandbox/micromamba")
sed -i -E "s/^(micromamba_sha256_\w+)=.*/\1=${sum%% *}/" "$toy/scripts/environment.sh"
sed -i -E "s|^system=.*|system='$sandbox/usr'|; s|^driver_record=.*|driver_record='$sandbox/driver'|" \
    "$toy/scripts/toolkits.sh"

# Parts that a test may install. A compiler prints its own path, unless `broken` lies beside it.
spare() {
    mkdir -p "$(dirname "$sandbox/spare/$1")"
    printf '#!/bin/sh\n%s\n' "$2" >"$sandbox/spare/$1"
    chmod +x "$sandbox/spare/$1"
}
# shellcheck disable=SC2016
{
    compiler='[ ! -e "${0%/*}/broken" ] && echo "$0"'
    spare cuda/bin/nvcc '[ "$1" != --version ] || { echo "release 13.0, V13.0.88"; exit; }'$'\n'"$compiler"
    spare cuda/include/cudnn_version.h '#define CUDNN_MAJOR 9'
    spare mpi/bin/mpicc "$compiler"
    spare mpi/bin/mpirun 'echo "$0" "$@"'
    spare nvidia-smi 'echo "| NVIDIA-SMI 550.54   Driver Version: 550.54   CUDA Version: 12.4 |"'
}
mkdir -p "$sandbox/usr/local"
cp "$sandbox/spare/mpi/bin/mpicc" "$sandbox/bin/g++"

cd "$toy"
cat >meson.options <<'END'
option('cuda', type: 'feature')
option('mpi', type: 'feature')
option('nvidia_paths', type: 'array')
END
cat >meson.build <<'END'
project('toy')
subdir('app/cli')
subdir('ui')
foreach feature, compiler : {'cuda': 'nvcc', 'mpi': 'mpicc'}
  custom_target(output: feature, capture: true, build_by_default: true,
    command: get_option(feature).enabled() ? find_program(compiler) : ['sh', '-c', 'echo none'])
endforeach
test('fine', find_program('sh'), args: ['-c', 'printf "1..3\nok 1\nok 2\nok 3 # SKIP\n"'], protocol: 'tap')
test('wrong', find_program('sh'), args: ['-c', 'printf "1..2\nnot ok 1\nnot ok 2\n"'], protocol: 'tap')
test('leaky', find_program('sh'), args: ['-c', 'printf "1..1\nok 1\n"; exit 1'], protocol: 'tap')
END
# The toy's programs are scripts, and its compiler checks their syntax and copies them.
for program in app/cli/verisim ui/verisim-studio; do
    cat >"${program%/*}/meson.build" <<END
custom_target(input: 'main.sh', output: '${program##*/}', build_by_default: true,
  command: ['sh', '-c', 'sh -n "\$0" && cp "\$0" "\$1"', '@INPUT@', '@OUTPUT@'])
END
    cat >"${program%/*}/main.sh" <<'END'
#!/bin/sh
[ "$1" = pid ] && echo $$ && exit
[ "$1" = built ] && exec sed "s|$HOME/||; s|.cache/verisim/env-[^/]*|conda|" "${0%/app/*}/$2"
[ "$1" = doctor ] && echo "{\"device\" : \"${DEVICE:-cpu}\"}" && exit
[ "$1" = read ] && exec cat
printf '[%s]' "${PWD##*/}" "$@"
[ "$1" != wrong ] || exit 2
END
    chmod +x "${program%/*}/main.sh"
done
echo 'import sys; print(sys.argv[1:])' >tests/bench/bench.py
