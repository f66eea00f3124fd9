#!/bin/bash
# make.sh PREFIX: stores the files of the release that is installed there, in a folder named
# after its version. Run it once for each release, and never change what it made, or a file
# in sources/: later releases must read these as they are. No test runs it.
set -euo pipefail

PATH=$(realpath "$1")/bin:$PATH
here=$(dirname "$(realpath "$0")")
version=$(pim-as --version | awk 'NR == 1 { print $NF }')
mkdir "$here/$version"
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cp "$here"/sources/* .

# The programs look for libpimsim beside themselves, and so name no directory.
PIMSIM_DIRECTORY=$(realpath "$1")/lib
export PIMSIM_DIRECTORY
cat >beside <<'WRAPPER'
#!/bin/bash
arguments=()
for argument; do
    [ "${argument#-Wl,}" != "$PIMSIM_DIRECTORY" ] || argument=${argument/"$PIMSIM_DIRECTORY"/\$ORIGIN}
    arguments+=("$argument")
done
exec cc "${arguments[@]}"
WRAPPER
chmod +x beside
link() {
    PIM_CC=$work/beside pim-ld -z noseparate-code "$@"
    ln -sf "$PIMSIM_DIRECTORY/libpimsim.so.0" .
}

# Objects with probes and with every issued ISA, a program that carries a description, its
# report, and a machine file with every key.
cc -O1 -S main.c -o - | pim-as --profile -o main.o
pim-as --isa=mine.isa --isa=hmc --isa=aim kernels.s -o kernels.o
link main.o kernels.o -o program
pim-sim --set=name=stored --set=vaults=4 --report=/dev/null --json=report.json ./program
jq -r '.parameters | to_entries[] | "\(.key) = \(.value)"' report.json >stored.machine
cp main.o kernels.o program report.json stored.machine "$here/$version"
[ "$version" != 0.1.0 ] || exit 0

# A device object, a program with its image, and a tuning file.
pim-as --isa=lanes.isa device.s -o device.o
pim-cc -O1 -c launcher.c
link -no-pie -s launcher.o device.o -o launcher # the table is large, and these shrink it
pim-opt --dump=tuning loop.s 2>&1 >/dev/null |
    sed 's/  #/ offload=always vector-size=1024  #/' >loop.tuning
cp device.o launcher.o launcher loop.tuning "$here/$version"
