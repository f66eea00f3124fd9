#!/bin/bash
# Builds pimutils with CC=pim-cc and runs its tests. This takes minutes, so it is
# 'make check-self' and no part of 'make check'.
#
#     self-build.sh DIRECTORY [PIM-CC-OPTION]...

set -euo pipefail
: "${top_srcdir:?}" "${top_builddir:?}"
unset MAKEFLAGS MFLAGS
jobs=${JOBS:-$(nproc)}

rm -rf "$1"
mkdir "$1"
cd "$1"
"$top_srcdir/configure" --quiet CC="$top_builddir/bin/pim-cc ${*:2}"
make -j"$jobs" >build.log
# The simulator cannot run its own loops, so it stays as the stock compiler made it.
cp -L "$top_builddir"/lib/.libs/libpim{sim,place}.{so,a} lib/.libs/

echo "PIM instructions in each tool:"
for tool in bin/pim-*; do
    printf '  %-16s %s\n' "${tool#bin/}" \
        "$("$top_builddir/bin/pim-objdump" -d "$tool" | grep -c 'PIM_[0-9]')"
done
make --silent -j"$jobs" check
