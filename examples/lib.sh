# shellcheck shell=bash
# Sourced by the demos, which then work on a temporary copy of the examples.

set -euo pipefail

for tool in cc pim-cc pim-compare pim-opt pim-as pim-ld pim-objdump pim-sim; do
    command -v "$tool" >/dev/null || { echo "$0: $tool is not on PATH" >&2; exit 1; }
done

examples=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$examples"/*.[cs] "$scratch"
cd "$scratch"

step() {
    printf '\n# %s\n' "$1"
}

# run COMMAND: shows it and its output.
run() {
    echo "\$ $*"
    bash -o pipefail -c "$*" 2>&1 | tee output
}

# expect PATTERN: the last command printed a line that matches.
expect() {
    grep -q "$1" output || { echo "$0: the output lacks '$1'" >&2; exit 1; }
}
