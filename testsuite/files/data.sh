#!/bin/bash
# However a description, a machine, a trace or a list of arguments is saved, it reads the same.
# shellcheck source=testsuite/files/lib.sh
. "$(dirname "$0")/lib.sh"

describe() {
    echo 'PIM_8B_VTWICE_DWORD V_0_R64b_0, V_0_R64b_1, V_0_R64b_2' | pim-as --isa=in.isa -o in.o &&
        pim-objdump -d --no-show-raw-insn in.o
}
cat >clean <<'END'
# note
extend rvu
VTWICE rrr lanes=i32 \
    unit=int_alu { d = 2 * a
    + b } # note
END
takes_every_form in.isa describe lanes

generate() {
    pim-isagen --emit=tables in.isa
}
sed 's/^#.*/# note/; s/  */ /g' "$top_srcdir/isa-spec/hmc.isa" >clean
harmless=("${harmless_forms[@]}")
harmless_forms=("${harmless[@]/s\/ \/\\t\/g;/s/ /\\t/2;}")
takes_every_form in.isa generate field
harmless_forms=("${harmless[@]}")

printf '%s\n' '# note' '0x1f00 READ 0' '0xa100 WRITE 42 # note' >clean
cp clean requests
replay() {
    pim-sim --replay=in.trace --request-size=256 --json=-
}
takes_every_form in.trace replay WRITE 's/.*/\U&/' 's/READ/Read/; s/WRITE/write/'

printf '%s\n' '# note' 'W CFR 0 0' 'AiM MAC_ABK 0x40 15 0 # note' 'AiM ISR_EOC' >clean
replay_aim() {
    pim-sim --isa=aim --replay=in.trace --json=-
}
takes_every_form in.trace replay_aim 15 's/.*/\U&/' 's/.*/\L&/'

printf '%s\n' '# note' 'vaults = 16 # note' 'banks = 8' >clean
configure() {
    pim-sim --machine=in.machine --replay=requests --request-size=256 --json=-
}
takes_every_form in.machine configure '= 8'
names_pastes in.machine configure 16

printf '%s\n' '--replay requests' '--request-size=256 --json=-' >clean
respond() {
    pim-sim @arguments
}
takes_every_form arguments respond --json

# In a response file, such a character is kept if it is quoted or in a name that exists.
odd=$'a\xc2\xa0b'
mkdir "$odd" && echo nop >"$odd/in.s"
echo "-I$odd $odd/in.s -o '$odd.o'" >arguments
pim-as @arguments
[ -s "$odd.o" ]

# A command line can be pasted too.
rejects 'the quoted text has a dash (U+2013); type - or --' pim-as –g "$odd.o"
refuses 'the quoted text has a no-break space' pim-sim --set=$'vaults=\xc2\xa016' --replay=requests
