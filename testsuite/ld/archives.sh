#!/bin/bash
# Archives are searched as the linker searches them, and only pulled members count.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/common.sh"

kernel one
kernel two
noted unused 1 1 64 rvu
host one two
mkdir a b
long=a-member-with-a-very-long-name.o
cp one.o a/$long
cp two.o b/$long
printf odd >odd.txt
ar qcs libsame.a a/$long unused.o b/$long
ar qcs libodd.a odd.txt one.o two.o
ar qcsT libthin.a one.o unused.o two.o
ar qcs libempty.a
for linker in $(linkers); do
    for library in same thin; do
        quietly pim-ld -fuse-ld="$linker" main.o -L. -lempty -l$library -o program
        prints '4 8 12 16' ./program
        equal "$(count_notes program)" 1
    done
done
quietly pim-ld main.o libodd.a -o program
prints '4 8 12 16' ./program

rejects 'multiple definition' pim-ld main.o one.o --whole-archive libsame.a --no-whole-archive
rejects 'undefined reference' pim-ld libsame.a main.o
