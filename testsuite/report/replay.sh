#!/bin/bash
# --replay, on traces whose times can be worked out by hand.
# shellcheck source=testsuite/report/lib.sh
. "$(dirname "$0")/lib.sh"

# replayed FILTER BYTES [OPTION]...: replays standard input.
replayed() {
    counts "$1" --replay=- "--request-size=$2" "${@:3}"
}

# A cycle in the queue, tRCD and tCL are 28 ns, and a bus takes 0.1 ns a byte.
equal "$(replayed .time_ns 256 <<<'0x0 READ 0')" 53.6
matches err '^  mean read latency +53.60 ns$'
equal "$(replayed .time_ns 32 <<<'0x0 READ 0')" 31.2
equal "$(replayed .time_ns 256 <<<'0x0 WRITE 1000')" 853.6

seq 0 256 7936 | xargs printf '%x READ 0\n' >each-vault
equal "$(replayed '[.time_ns, .vault_balance, .replay.reads]' 256 <each-vault)" '[53.6,1,32]'
equal "$(replayed .time_ns 256 --outstanding=1 <each-vault)" 1715.2
equal "$(replayed .time_ns 256 --outstanding=16 <each-vault)" 107.2

# An address stands for the request that holds it.
equal "$(replayed '[.vaults[:3][].bytes]' 256 <<<'0x1ff WRITE 0')" '[0,256,0]'
equal "$(replayed '[.vaults[:3][].bytes]' 96 <<<'0x1ff WRITE 0')" '[0,96,0]'
equal "$(replayed '.vaults[31].bytes' 256 <<<'0xffffffffffffffff READ 0')" 256

printf '0 %s 0\n' READ read P_MEM_RD P_FETCH IFETCH WRITE write P_MEM_WR BOFF >words
equal "$(replayed '.replay | [.reads, .writes]' 64 <words)" '[5,4]'
holds report.json '.energy_nj == .energy.dram_nj and .energy_nj > 0'
