#!/bin/bash
# --raw-sites shows what the host runs, and the records apart.

# shellcheck source=testsuite/ld/common.sh
. "$(dirname "$0")/../ld/common.sh"

kernel one
pim-objdump -dr one.o >listed
lacks listed __pim_issue
lacks listed 'section .pim.text'
pim-objdump -dr --raw-sites one.o >listed
contains listed 'lea    rsp,[rsp-0x80]        # PIM_16B_LOAD_DWORD V_0_R128b_0, [rdi]'
contains listed __pim_issue
contains listed 'Disassembly of section .pim.text:'
equal "$(pim_lines --raw-sites one.o)" "$(source_lines one.s)"
