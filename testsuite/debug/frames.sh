#!/bin/bash
# A site gets CFI only where a frame on rsp is certainly open.
# shellcheck source=testsuite/debug/lib.sh
. "$(dirname "$0")/lib.sh"

# rules SOURCE: how many sites got a rule. P stands for a PIM instruction.
rules() {
    tr ';' '\n' <<<"${1//P/PIM_FENCE}" | assemble one
    readelf --debug-dump=frames one.o | grep -c 'DW_CFA_remember_state' || true
}

open=.cfi_startproc close=.cfi_endproc
equal "$(rules "P;$open;P;P;$close;P")" 2
equal "$(rules "$open;.rept 3;P;.endr;$close")" 3
equal "$(rules "$open;.cfi_def_cfa_register rbp;P;.cfi_def_cfa rsp,8;P;$close")" 1
equal "$(rules "$open simple;P;$close")" 0
equal "$(rules "$open;.pushsection .other,\"ax\";P;.popsection;P;$close")" 1
equal "$(rules "$open;.subsection 1;P;.subsection 0;$close")" 0
equal "$(rules "$open;.text 1;P;.text;$close")" 0
equal "$(rules "$open;.pushsection .text, 1;P;.popsection;$close")" 0
equal "$(rules ".if 0;$open;.endif;P")" 0
equal "$(rules ".macro end;$close;.endm;$open;P;end;P")" 1
equal "$(rules ".macro cfi what;.cfi_\\what;.endm;$open;cfi endproc;P")" 0
equal "$(rules ".macro do what;\\what;.endm;$open;do $close;P")" 0
