#!/bin/bash
# make fuzz [FUZZ_SECONDS=600] [FUZZ_TARGETS='object link'] [FUZZ_CC=clang]
#
# Builds the tree again under fuzz/ in the build directory, with libFuzzer, AddressSanitizer
# and UBSan, and runs each target in turn for that long. Each TARGET.c here says what it
# covers. Corpora stay in fuzz/corpus, so a run goes on from the last. An input that
# crashes, leaks, hangs or breaks a property is kept in fuzz/findings. To see it again,
# with the tool's messages, run in fuzz/work:
#
#     FUZZ_VERBOSE=1 ../build/testsuite/fuzz/TARGET ../findings/FILE

set -euo pipefail
export LC_ALL=C
top=${top_builddir:?}/fuzz seconds=$1
shift
export LSAN_OPTIONS="suppressions='${top_srcdir:?}/testsuite/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1 XDG_CACHE_HOME=$top/work/.cache

# The engine's file is named for the processor, or else lies in a directory that is.
engine=$("${FUZZ_CC:?}" -print-file-name=libclang_rt.fuzzer_no_main-x86_64.a)
[ -f "$engine" ] || engine=$("$FUZZ_CC" -print-file-name=libclang_rt.fuzzer_no_main.a)
[ -f "$engine" ] || {
    echo "make fuzz needs clang and its libFuzzer (libclang-rt-dev)" >&2
    exit 1
}

rm -rf "$top/work"
mkdir -p "$top"/{build,findings,work}
cd "$top/build"
[ -f Makefile ] || "$top_srcdir/configure" --quiet --enable-sanitizers CC="$FUZZ_CC" \
    CFLAGS='-O1 -g1 -fsanitize=fuzzer-no-link'
"${MAKE:-make}" "${@/#/testsuite/fuzz/}" \
    FUZZ_ENGINE="-Wl,-u,LLVMFuzzerRunDriver $engine -lstdc++ -lm"

cd "$top/work"
# shellcheck source=testsuite/fuzz/seeds.sh
. "$top_srcdir/testsuite/fuzz/seeds.sh"
make_seeds

# The words of a target's text seeds, and the short strings of the code that reads them.
dictionary() {
    local folders
    case $1 in
    description) folders=(isagen) ;;
    instruction) folders=(libisa) ;;
    source | assembly) folders=(libasm libasm/device) ;;
    object | link) folders=(libobj objdump ld) ;;
    replay) folders=(sim) ;;
    report) folders=(page driver) ;;
    esac
    {
        grep -hoIE '[[:alpha:]._-][[:alnum:]._-]{2,30}=?' "seeds/$1"/* | sed 's/.*/"&"/'
        (cd "$top_srcdir" && find "${folders[@]}" -maxdepth 1 -name '*.[ch]' -exec cat {} +) |
            grep -v '^#include' | grep -oE '"[[:alnum:]._@:{}=-]{2,30}"'
    } | sort -u
}

status=0
for target; do
    mkdir -p "../corpus/$target"
    dictionary "$target" >words
    log=$top/$target.log
    if "../build/testsuite/fuzz/$target" "../corpus/$target" "seeds/$target" -dict=words \
        -max_total_time="$seconds" -timeout=10 -entropic_scale_per_exec_time=1 \
        -artifact_prefix="../findings/$target-" >"$log" 2>&1; then
        awk -v target="$target" '$2 == "DONE" {
            print target ": no finding in " substr($1, 2) " runs, which took " $4 " edges" }' "$log"
    else
        echo "$target: a finding; see $log"
        status=1
    fi
done
exit $status
