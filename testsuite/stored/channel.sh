#!/bin/bash
# pim-sim times a program that holds the libpimsim of release 0.1.0. That library is too large to
# store, so a stand-in uses the channel at the offsets that it did. Never change those.
# shellcheck source=testsuite/sim/lib.sh
. "$(dirname "$0")/../sim/lib.sh"

make_kernels
compile old -fno-strict-aliasing <<'EOF'
#include "kernels.h"
#include <fcntl.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/stat.h>
#define AT(bits, offset) (*(uint##bits##_t *)(channel + (offset)))
enum { MACHINE = 8, REGION = 2840, LOG = 12096, IMAGES = 2633664, SITE = 6827968, BYTES = 610807744 };
extern const char watched[], seven[], site[];
__asm__("watched: mov seven(%rip), %eax; ret; seven: .long 7; .type site, @function; site: ret");
int main(int argc, char **argv)
{
    char *channel = mmap(NULL, BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
                         open(getenv("PIM_SIM_CHANNEL"), O_RDWR), 0);
    assert(AT(32, 0) == 3 && AT(32, 4) == 2828 && AT(32, 2964) > 0);
    printf("%s %u %s, %d%d%d\n", channel + MACHINE, AT(32, MACHINE + 64), channel + 532,
           AT(8, 2960), AT(8, 2961), AT(8, 2962));

    struct stat program;
    stat(argv[0], &program);
    if (AT(64, REGION)) {
        assert(AT(64, REGION) == (uintptr_t)watched && AT(64, REGION + 24) == (uintptr_t)watched + 6);
        assert(AT(64, REGION + 8) == program.st_dev && AT(64, REGION + 16) == program.st_ino);
        assert(!memcmp(channel + REGION + 32, watched, 6) && AT(16, REGION + 47) == (6 | 2 << 8));
    }

    AT(32, 2968)++, AT(32, 2972)++;                 /* threads, processes */
    AT(32, 2976) = AT(32, 2980) = 1;                /* images, sites */
    AT(64, 3504) = 2, AT(64, 3512) = 512;           /* calls, bytes read */
    AT(64, 3536 + 8) = 512, AT(64, 7704 + 8) = 640; /* of vault 1, and of its bus */
    AT(64, 7632) = 3000000;                         /* a device's energy */
    AT(8, 7640) = 1, AT(64, 7648) = 11;             /* the host's instructions */
    strcpy(channel + IMAGES, argv[0]);
    AT(64, SITE) = 5, AT(64, SITE + 8 + 2 * 8) = 7000, AT(64, SITE + 56) = (uintptr_t)site;

    /* Padding may hold anything. */
    memset(channel + LOG + 128, 0xff, 32);
    AT(64, LOG + 128) = 0, AT(64, LOG + 136) = 5000, AT(64, LOG + 144) = 0x100;
    AT(32, LOG + 152) = 256 | 1 << 16, AT(64, LOG + 160) = AT(64, LOG) = 1;
    const uint64_t record[129] = {1L << 32 | 0xffUL << 56, 0x1234, 256 | 1L << 32};
    if (channel[2896])
        assert(write(open(channel + 2896, O_WRONLY), record, sizeof record) > 0);
}
EOF
cc -no-pie old.o -o old

exits 0 pim-sim --set=vaults=4 --region=watched --json=report.json --trace=trace \
    --memory-trace=requests ./old
equal "$(cat out)" "hmc2 4 $(json report.json '.parameters | keys_unsorted |
    map(select(startswith("latency.")))[0][8:]'), 010"
equal "$(jq -c '[.time_ns, .limited_by, .threads, .region.calls, .pim.instructions, .pim.bytes_read,
    .vaults[1].bytes, .vaults[1].bus_bytes, .energy.device_nj, .host.instructions,
    .functions[0].name]' report.json)" '[7,"latency",1,2,5,512,512,640,3,11,"site"]'
equal "$(cat requests)" "0x100 WRITE 0"
equal "$(cat trace)" $'site: ??\n    read 0x1234, 256 bytes, vault 1'

# One run may have programs of both releases, and only today's can be checked.
compile new <<<$'#include "kernels.h"\nint v[64]; int main(void) { add(v, v, v); }'
pim-ld new.o kernels.o -o new
equal "$(counts .pim.instructions --check sh -c './old && ./new')" 9
contains err "warning: --check missed the code that ran on the libpimsim of release 0.1"
exits 0 pim-sim --check ./new
lacks err warning

# The other way round, today's library finds no revision in that release's channel.
compile old-sim <<'EOF'
#include "kernels.h"
#include <sys/mman.h>
int main(int argc, char **argv)
{
    char path[32];
    const int channel = memfd_create("pim-sim", 0);
    assert(write(channel, (int[]){3, 2828}, 8) == 8 && ftruncate(channel, 610807744) == 0);
    sprintf(path, "/proc/self/fd/%d", channel);
    setenv("PIM_SIM_CHANNEL", path, 1);
    execv(argv[1], argv + 1);
}
EOF
cc old-sim.o -o old-sim
exits 125 ./old-sim ./new
contains err "this program's libpimsim is newer than pim-sim"
