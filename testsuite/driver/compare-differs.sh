#!/bin/bash
# A difference in either stream, or in the exit status, is found and shown.
# shellcheck source=testsuite/driver/lib.sh
. "$(dirname "$0")/lib.sh"

cat >runs.c <<'END'
#include <stdio.h>
#include <unistd.h>
int main(int argc, char **argv)
{
    const int is_second = access(argv[1], F_OK) == 0;
    fclose(fopen(argv[1], "w"));
    printf("same\n%d\n", argv[1][0] == 'o' && is_second);
    fprintf(stderr, "%d\n", argv[1][0] == 'e' && is_second);
    return argv[1][0] == 's' && is_second;
}
END
cc -c runs.c
echo 'int probed(void) { return 0; }' >probed.c

# differs ARGUMENT MESSAGE
differs() {
    exits 1 pim-compare --arg="$1" --json=report.json -- runs.o probed.c
    contains out "NOT identical: $2"
    json report.json '.identical == false'
}
differs o "standard output differs in line 2"
differs e "standard error differs in line 1"
differs s "the exit status is 1 on the host and 0 with PIM"
