#!/bin/bash
# Every kind of program runs as it is, under every linker, with one note.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
kernel two
host one two
for linker in $(linkers); do
    for mode in -pie -no-pie -static -static-pie; do
        # gold cannot link a static PIE of any kind.
        [ "$linker$mode" != gold-static-pie ] || continue
        quietly pim-ld -fuse-ld="$linker" "$mode" main.o one.o two.o -o program
        prints '4 8 12 16' ./program
        equal "$(count_notes program)" 1
        readelf -hlW program >headers
        case $mode in -no-pie | -static) contains headers 'EXEC (' ;; esac
        case $mode in -pie | -static-pie) contains headers 'DYN (' ;; esac
        case $mode in -static*) lacks headers INTERP ;; *) contains headers INTERP ;; esac
    done
done
