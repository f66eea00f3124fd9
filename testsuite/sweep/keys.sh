#!/bin/bash
# Each kind of key reaches the tool that it is for.
# shellcheck source=testsuite/sweep/lib.sh
. "$(dirname "$0")/lib.sh"

cat >sum.c <<'END'
float sum(const float *a, long n)
{
    float s = 0;
    for (long i = 0; i < n; i++)
        s += a[i];
    return s;
}
float a[9000];
int main(void) { return (int)sum(a, 9000); }
END
exits 0 pim-compare --offload=always --reassociate --vary reassociate=off,on --json=flag.json -- -O1 sum.c
json flag.json '[.points[].offloaded.pim.instructions > 0] == [false, true]'

cat >status.c <<'END'
int atoi(const char *);
int main(int argc, char **argv) { return N + M + 10 * atoi(argv[1]) + 100 * (argv[2][1] == ','); }
END
printf 'name = small\nvaults = 4\n' >small.machine
exits 0 pim-compare --arg=9 --vary arg1=2,3 --vary 'arg=a\,b' --vary -DN=1 --vary cc=-DM=4 \
    --vary machine=small.machine --json=all.json -- status.c
json all.json '[.points[].offloaded | .exit_status, .machine] == [125, "small", 135, "small"]'
