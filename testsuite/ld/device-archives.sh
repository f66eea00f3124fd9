#!/bin/bash
# Archives yield device and host members for the wants of either side, by the host linker's rules.

# shellcheck source=testsuite/ld/device.sh
. "$(dirname "$0")/device.sh"

launcher k
caller k f
printf '%s\n' 'function f' 'fetch x' 'ret s0.r31' | device a-member-with-a-long-name
compile x <<<'long x = 5;'
caller unwanted absent
mkdir lib other
giver other/k spare 9
members=(x.o unwanted.o other/k.o a-member-with-a-long-name.o k.o)
ar qcs lib/libmixed.a "${members[@]}"
ar qcsT lib/libthin.a "${members[@]}"
for linker in $(linkers); do
    gives '5;' -fuse-ld="$linker" main.o -Llib -lmixed
done
equal "$(nm program | grep -c 'spare\|unwanted')" 0
gives '5;' main.o lib/libthin.a
refused "'lib/libmixed.a(unwanted.o)' (in 'unwanted') refers to 'absent'" \
    main.o --whole-archive -L lib -l:libmixed.a --no-whole-archive

# GNU ld does not look back, except in a group.
ar rcs libk.a k.o
giver f f 6
ar rcs libf.a f.o
refused "'libk.a(k.o)' (in 'k') refers to 'f'" -fuse-ld=bfd main.o libf.a libk.a
gives '6;' main.o --start-group libf.a libk.a --end-group

# A shared library is preferred, as ever.
cc -shared x.o -o libk.so
refused "undefined reference to \`k'" -fuse-ld=bfd main.o -L. -lk -lf
gives '6;' main.o -B. -Bstatic -lk -Bdynamic -lf

# An archive of which no device member is wanted adds nothing.
compile plain <<<'extern long x; int main(void) { printf("%ld", x); }'
gives 5 plain.o lib/libmixed.a
readelf -SdW program >headers
lacks headers pim

ar qcS unindexed.a x.o k.o
refused "'unindexed.a' has no index" main.o unindexed.a
head -c -9 lib/libmixed.a >cut.a
refused "'cut.a' is damaged" main.o cut.a
rm k.o
refused "cannot read '../k.o', a member of the thin archive 'lib/libthin.a'" main.o lib/libthin.a
