#!/bin/bash
# For make installcheck: the manual's examples work with only the installed files.
# shellcheck source=testsuite/libraries/lib.sh
. "$(dirname "$0")/lib.sh"

read -ra cc <<<"${CC:-cc}"
pkg_config=${PKG_CONFIG:-pkg-config}
read -ra libisa < <("$pkg_config" --cflags --libs libisa)
read -ra libpimsim < <("$pkg_config" --cflags --libs libpimsim)

sed -n '/^    \$ \.\/decode/,/^$/s/^    //p' "$top_srcdir/doc/libraries.md" >session
word=$(awk '{ print $3; exit }' session)
for language in c c++; do
    "${cc[@]}" -x $language -pedantic -Wall -Werror "$top_srcdir/examples/decode.c" "${libisa[@]}" \
        -Wl,-rpath,"$("$pkg_config" --variable=libdir libisa)" -o decode
    equal "$(./decode "$word")" "$(tail -n +2 session)"
    rejects 'no instruction' ./decode "00${word:2}"
done

manual_example >saxpy.c
cat >main.c <<'END'
#include <pim/sim.h>
#include <stdio.h>
void saxpy(float *y, const float *x, float a, long n);
int main(void)
{
    float x[] = {1, 2}, y[] = {10, 20};
    uint32_t vaults = 0;
    saxpy(y, x, 3, 2);
    if (!pim_sim_parameter("vaults", &vaults) || pim_sim_parameter("vault", &vaults))
        return 1;
    printf("%g %g %d %u\n", y[0], y[1], pim_sim_is_timed(), vaults);
}
END
pim-cc -O2 main.c saxpy.c "${libpimsim[@]}" -o saxpy
equal "$(./saxpy)" "13 26 0 32"
equal "$(pim-sim --set=vaults=64 ./saxpy 2>/dev/null)" "13 26 1 64"
equal "$(pim-sim --functional ./saxpy 2>/dev/null)" "13 26 0 32"
