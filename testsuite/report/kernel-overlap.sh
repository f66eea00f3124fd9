#!/bin/bash
# The host works while lanes do, shares the vaults with them, and pays for coherence.
# shellcheck source=testsuite/report/launched.sh
. "$(dirname "$0")/launched.sh"

host main --profile <<'EOF'
static volatile double sum;
static char *memory, *own;
void think(long turns)
{
    double x = 1;
    for (long i = 0; i < turns; i++)
        x = x * 1.000001;
    sum = x;
}
void conclude(pim_job job)
{
    finish(job);
}
void split(char mode, long lanes, long host)
{
    const pim_job job = !lanes      ? 0
                        : mode == 'm' ? start(&scale, 0, 8, (long)memory, lanes)
                                      : start(&spin, 0, 1, lanes, 0);
    if (mode == 'm')
        memset(own, 1, host);
    else
        think(host);
    while (mode == 'p' && !pim_poll(job))
        continue;
    if (job && mode != 'u')
        conclude(job);
}
int main(int argc, char **argv)
{
    memory = pim_alloc_local(1 << 20, 0, NULL);
    own = pim_alloc_local(1 << 20, atoi(argv[4]), NULL);
    if (argc > 5)
        memset(memory, 0, 1 << 16);
    split(*argv[1], atol(argv[2]), atol(argv[3]));
    return 0;
}
EOF

# time_of MODE LANES' HOST'S [LANE NEAR THE HOST'S MEMORY] [dirty]
time_of() {
    exits 0 pim-sim --json=report.json --region=split ./main "$1" "$2" "$3" "${4-0}" "${@:5}"
    json report.json .time_ns
}

# A turn takes a lane 25.6 ns, and the host 1 ns.
lanes=$(time_of w 2000 0)
holds report.json '.time_ns > 52200 and .time_ns < 53500'
time_of w 2000 40000 >/dev/null
holds report.json "(.time_ns - $lanes | fabs) < 100 and .causes_ns.host > 40000"
holds report.json '[.functions[].time_ns] | add | near(report.time_ns)'
holds report.json '[.host.callees[] | select(.name | startswith("pim_")).charged] == [true, true]'
time_of w 2000 80000 >/dev/null
holds report.json '.time_ns < 82500 and (.functions[] | select(.name == "spin") | .time_ns == 1000)'

# A region has only its own part of a job that was launched before it.
exits 0 pim-sim --json=report.json --region=conclude ./main w 2000 40000 0
holds report.json '.time_ns < 13000 and (.time_ns - .launched.time_ns | fabs) < 100'
holds report.json '.launched.launches == 0 and .launched.share_of_peak > 0.98'

# Polls end with the job, and a region or the program waits for one that was left.
for mode in p u; do
    holds report.json "($(time_of $mode 2000 0) - $lanes | fabs) < 200"
done
exits 0 pim-sim --json=report.json ./main u 2000 0 0
holds report.json '.launched.bundles == 2001 and .time_ns > 52200'

latency() {
    time_of m "$@" >/dev/null
    json report.json .launched.mean_load_latency_ns
}
alone=$(latency 200 0) apart=$(latency 200 500000 31) together=$(latency 200 500000 0)
holds report.json "$apart < 1.01 * $alone and $together > 1.05 * $alone"
holds report.json '.host.lines_written_back == 0 and .causes_ns.coherence == 0'

time_of m 32 0 0 dirty >/dev/null
holds report.json '.host.lines_written_back == 1024 and .host.lines_invalidated == 1024'
holds report.json '.causes_ns.coherence > 0'
