#!/bin/bash
# Completion, as an interactive bash does it.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
library=/usr/share/bash-completion/bash_completion
[ -f $library ] || skip "bash-completion is not installed"

mkdir -p work/sub
touch work/{mine.isa,kernel.s,'odd name.s'}
printf '. %s; . %q; cd work\n' $library "$top_srcdir/completion/pimutils.bash" >keys

# gives TYPED LINE: pressing the keys TYPED leaves this line, where * inserts every candidate.
gives() {
    local typed=${1//\*/$'\e*'}
    printf "%b\001cat >>../lines <<'END'\026\n\005\026\nEND\n" "$typed" >>keys
    echo "$2" >>expected
}

gives 'pim-as --prof\t' 'pim-as --profile '
gives 'pim-as --syn\ti\t' 'pim-as --syntax=intel '
gives 'pim-as --syntax a\t' 'pim-as --syntax att '
gives 'pim-as --isa=*' 'pim-as --isa=aim amc hmc rvu '
gives 'pim-as --isa=mi\t' 'pim-as --isa=mine.isa '
gives 'pim-as -I \t' 'pim-as -I sub/'
gives 'pim-as -g od\t' 'pim-as -g odd\ name.s '
gives 'pim-as @ke\t' 'pim-as @kernel.s '
gives 'pim-ld --machine=hmc2-\t' 'pim-ld --machine=hmc2-gem5 '
gives 'pim-ld -Map ke\t' 'pim-ld -Map kernel.s '
gives 'pim-opt --set=vpu.reg\t' 'pim-opt --set=vpu.registers='
gives 'pim-opt --vector-size=*' 'pim-opt --vector-size=auto primo '
gives 'pim-cc --pim-set=vau\t' 'pim-cc --pim-set=vaults='
gives 'pim-cc --pim-dump=lift,pl\t' 'pim-cc --pim-dump=lift,plan '
gives 'pim-objdump --head\t-M a\t' 'pim-objdump --headers -M att '
gives 'pim-isagen --emit=v\t' 'pim-isagen --emit=vim '
gives 'pim-compare --vary=pee\ton,of\t' 'pim-compare --vary=peel=on,off '
gives 'pim-compare --vary bank\t' 'pim-compare --vary banks='
gives 'pim-compare -- -O3 ke\t' 'pim-compare -- -O3 kernel.s '
gives 'pim-sim --set vaults=8 --memory-trace-format=d\t' \
    'pim-sim --set vaults=8 --memory-trace-format=dramsim3 '
gives 'pim-sim --trace --set=vaults=8 pim-objd\t--wi\t' \
    'pim-sim --trace --set=vaults=8 pim-objdump --wide '

HOME=$PWD INPUTRC=/dev/null TERM=dumb setsid -w bash --norc -i <keys >screen 2>&1
diff expected lines
