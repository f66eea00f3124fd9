#!/bin/bash
# Both runs get the arguments and the input, even from a pipe.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >echo.c <<'END'
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv)
{
    return argc == 3 && !strcmp(argv[1], "a b") && !strcmp(argv[2], "--json") ? getchar() & 127 : 1;
}
END
echo A | exits 0 pim-compare --arg="a b" --arg=--json --stdin=- --json=report.json -- echo.c
json report.json '.baseline.exit_status == 65 and .offloaded.exit_status == 65'
exits 2 pim-compare --stdin=nowhere -- echo.c
contains err nowhere
