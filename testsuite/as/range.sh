#!/bin/bash
# A value that does not fit is an error, as a literal and as a late fixup alike.
# shellcheck source=testsuite/as/lib.sh
. "$(dirname "$0")/lib.sh"

# limits FORM LEAST MOST
limits() {
    local value
    for value in "$2" "$3"; do
        echo "${1/@/$value}" >literal.s
        printf '%s\nLATE = %s\n' "${1/@/LATE}" "$value" >late.s
        same_code literal.s late.s
    done
    for value in $(($2 - 1)) $(($3 + 1)); do
        refuses "$value" <<<"${1/@/$value}"
        contains err "$3"
        printf '%s\nLATE = %s\n' "${1/@/LATE}" "$value" | refuses "$value"
        contains err "$3"
    done
}

limits 'PIM_8B_LOAD_QWORD V_0_R64b_0, [rax+@]' -2147483648 2147483647
limits 'PIM_8B_LOAD_QWORD b+@(%rax), %V_0_R64b_0' -2147483648 2147483647
limits 'PIM_8B_BROADCAST_DWORD V_0_R64b_0, @' -2147483648 4294967295
limits 'PIM_64B_EXTRACT_DWORD eax, V_0_R512b_0, @' 0 15

refuses 2147483648 <<<'nop; local: PIM_8B_LOAD_QWORD V_0_R64b_0, [local+2147483648]'
refuses 2147483648 <<<'.Llocal: PIM_8B_LOAD_QWORD V_0_R64b_0, [.Llocal+2147483648]'
refuses 'out of range' <<<'PIM_8B_BROADCAST_QWORD V_0_R64b_0, 0x10000000000000000'
constants zero.s 1/1 1/0
refuses 'in.s:2: error: division by zero' <zero.s
refuses 'in.s:2: error: division by zero' <<'END'
.irp n, 1, 0
PIM_8B_BROADCAST_QWORD V_0_R64b_0, 1/\n
.endr
END
