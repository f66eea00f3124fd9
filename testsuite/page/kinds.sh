#!/bin/bash
# A page has the sections that its kind of run has figures for, and says what is missing.
# shellcheck source=testsuite/page/lib.sh
. "$(dirname "$0")/lib.sh"

# page STATUS ARGUMENT...
page() {
    exits "$1" pim-sim --html=page.html "${@:2}"
    is_sound page.html
}

vector_sum sum 4
page 0 ./sum
shows page.html 'The host was not modelled'

page 0 --functional ./sum
equal "$(headings page.html)" 'Vaults,Functions,Hot loops'
shows page.html 'neither time nor energy'
hides page.html 'limited by'

page 0 --region=kernel --set=vaults=64 ./sum
shows page.html '1 call of kernel'

page 1 false
shows page.html 'No PIM instruction ran'
shows page.html 'exited with status 1'
equal "$(query page.html 'count(//svg)')" 0

loop crash 3 <<'END'
	PIM_256B_LOAD_DWORD V_0_R2048b_0, [rdi]
	xor edi, edi
END
page 139 --set=vaults=1 --json=report.json ./crash
holds report.json '.signal == 11'
shows page.html 'ended by signal 11'
shows page.html 'the vaults computed nothing'
shows page.html PIM_256B_LOAD_DWORD

printf '0x0 READ 0\n0x100 WRITE 4\n' >requests
page 0 --replay=requests --request-size=256
equal "$(headings page.html)" 'Where the energy went,Vaults'
shows page.html 'mean read latency'

printf 'AiM MAC_ABK 64 15 0\nAiM ISR_EOC\n' >instructions
page 0 --isa=aim --replay=instructions
equal "$(headings page.html)" 'Where the energy went'
shows page.html 'replayed by aim alone'
