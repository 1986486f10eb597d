#!/usr/bin/env bash
# prepare.sh PROJECT SANDBOX: sets the real ./run over a toy project, on a machine that has the
# build tools but no conda client. SANDBOX/micromamba stands in for one, and its checksum is pinned.
set -euo pipefail

project=$1 sandbox=$2
toy="$sandbox/my clone"
mkdir -p "$toy"/{app/cli,ui,tests/bench} "$sandbox"/{bin,tools,elsewhere}
cp -r "$project"/{run,scripts,environment.yml,environment-bench.yml} "$toy"
ln -s "$toy/run" "$sandbox/link"

for name in bash cat chmod curl dirname flock grep ln mkdir mv readlink rm sed sh sha256sum touch tr wget; do
    if path=$(type -P "$name"); then
        ln -s "$path" "$sandbox/bin/$name"
    fi
done

wrap() {
    printf '#!/bin/sh\nPATH=%q exec %q "$@"\n' "$PATH" "$(type -P "$2")" >"$sandbox/tools/$1"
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
[ ! -e '$sandbox/offline' ] && ln -s '$sandbox/tools' "\$5/bin"
END
chmod +x "$sandbox/micromamba"
sum=$(sha256sum <"$sandbox/micromamba")
sed -i -E "s/^(micromamba_sha256_\w+)=.*/\1=${sum%% *}/" "$toy/scripts/environment.sh"

cd "$toy"
cat >meson.build <<'END'
project('toy')
subdir('app/cli')
subdir('ui')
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
[ "$1" = read ] && exec cat
printf '[%s]' "${PWD##*/}" "$@"
[ "$1" != wrong ] || exit 2
END
    chmod +x "${program%/*}/main.sh"
done
echo 'import sys; print(sys.argv[1:])' >tests/bench/bench.py
