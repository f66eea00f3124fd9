# shellcheck shell=bash
# make_seeds fills the current directory: seeds/TARGET for each target, and the few
# files that targets open by name. Everything comes from the tree's own text, through
# the tools on PATH.

: "${top_srcdir:?}"

# A damaged source can ask GNU as for any amount of time, memory or disk.
export PIM_LIMITS=as-seconds=1,as-memory=256M,file=4M,expansion=64K
ulimit -c 0

# each_line DIRECTORY PREFIX: a seed for each line of the input, without its newline.
each_line() {
    awk -v to="seeds/$1/$2" '{ printf "%s", $0 >(to NR); close(to NR) }'
}

# quoted_with TARGET PATTERN: the tests' and the manual's examples that match.
quoted_with() {
    grep -lE "$2" quoted/* | xargs cp -t "seeds/$1"
}

make_text_seeds() {
    mkdir quoted
    awk -v to=quoted -f "$top_srcdir/testsuite/fuzz/quoted.awk" "$top_srcdir"/doc/*.md \
        "$top_srcdir"/testsuite/{as,as/device,opt,extend,isa,launch,ld,aim,hmc}/*.sh

    quoted_with description '^(isa|extend) '
    cp "$top_srcdir"/testsuite/isa/sketches/*.isa seeds/description
    { echo 'pim-isa 1 split.isa' && cat seeds/description/split.isa; } >seeds/description/record

    local isa
    for isa in rvu hmc aim amc; do
        pim-isagen --emit=tests "$top_srcdir/isa-spec/$isa.isa" | cut -d' ' -f2- >$isa.lines
        awk -v step="$(($(wc -l <$isa.lines) / 60 + 1))" 'NR % step == 1' $isa.lines |
            each_line instruction $isa
    done
    grep -hE '^\s+(PIM_|ld |fma )[^;]*$' quoted/* | each_line instruction quoted

    quoted_with source '^\s+(PIM_|\.isa|\.macro|halt)'
    cp "$top_srcdir"/examples/{saxpy,amc/horner,amc/curve}.s kernel.s seeds/source
    cp seeds/source/* seeds/assembly

    printf '%s\n' '0x100 READ 0' '2000 WRITE 7 # a comment' '0x40 P_MEM_RD 9' >seeds/replay/requests
    printf '%s\n' 'W MEM 0 2 8' 'W CFR 0 1' 'AiM WR_GB 4 0 3' 'AiM WR_BIAS 0 3' 'AiM MAC_ABK 4 3 0' \
        'AiM AF 3' 'AiM RD_MAC 0 3' 'AiM EWADD 2 0 8' 'AiM ISR_EOC' >seeds/replay/aim
    sed -n 's/ *#.*//; /=/p' "$top_srcdir/isa-spec/hmc2.machine" | split -l 12 - seeds/replay/machine-
    local machine
    for machine in seeds/replay/machine-*; do
        cat "$machine" seeds/replay/aim >"$machine-aim"
        cat seeds/replay/requests >>"$machine"
    done

    printf '%s\n' 'pim-tuning 1' 'loop a.c add 1 5d0e17a2 vector-size=2048 unroll=4  # a note' \
        'loop a%20b.c f 2 00000000 vpu=off' | tee seeds/assembly/tuning >seeds/report/tuning
}

make_command_line_seeds() {
    echo "-O2 -c 'a b.c' -o a.o -MD -Wa,-g -x c --pim-isa=hmc --pim-set=vaults=8 -lm" >seeds/source/options
    echo '--vector-size=1024 --unroll=2 --isa=rvu --defsym N=1 --set "vaults = 8" a.s -o b.s' >seeds/assembly/options
    echo '-drl -j .text -M att,suffix --start-address=0x10 --machine=hmc2 a\ b.o' >seeds/object/options
    echo '-shared -o a.so -Wl,-z,now,-Map=map -Xlinker -s -L. -lm --gc-sections a.o' >seeds/link/options
    echo '--region=f --json=a.json --set=latency.int_alu=3 --trace -- program 1' >seeds/replay/options
    echo '--vary vaults=8,16 --vary arg1=a,b --vary unroll=1,2 --jobs=2 -- -O3 a.c' >seeds/report/options
}

make_binary_seeds() {
    local debug=(-g "--debug-prefix-map=$PWD=.")
    local small=(-nostartfiles '-Wl,-z,noseparate-code,-z,norelro,-z,max-page-size=16')
    sed 's/model=launched/& elf=0xd00/; /^lw/d' "$top_srcdir/testsuite/isa/sketches/split.isa" >split.isa
    printf '%s
' 'isa toy revision=1 word=8' 'field op 3:0' 'type small integer signed' \
        'operand n small 7:4' 'format i "{n}" bits=op,n' 'poke i op=1 unit=none run=toy_poke' >toy.isa
    pim-opt --vector-size=256 "$top_srcdir/examples/saxpy.s" -o saxpy.s
    pim-as "${debug[@]}" saxpy.s -o saxpy.o
    pim-as --profile kernel.s -o host.o
    pim-as --isa=split.isa - -o described.o <<<'add r1, r2, 3'
    pim-as --isa=toy.isa - -o toy.o <<<'poke 3'
    local isa
    for isa in toy.isa split.isa $(grep -l '^isa .*word=' quoted/*); do
        pim-isagen --emit=tests "$isa" >lines 2>&1 || continue
        { cat "$isa" && printf '\f' && sed -n 's/^accept//p' lines | tail -n 4; } >"seeds/assembly/own-${isa##*/}"
    done
    pim-as "${debug[@]}" device.s -o device.o
    pim-opt --isa=amc "$top_srcdir/examples/amc/horner.s" -o horner.s
    pim-as --isa=amc horner.s -o horner.o
    pim-as --defsym THREAD_LOCAL=1 kernel.s -o local.o
    pim-ld "${small[@]}" -shared host.o device.o -o library.so
    pim-ld "${small[@]}" -no-pie -Wl,-e,main local.o device.o -o fixed
    ar rcs host.a host.o
    ar rcs mixed.a host.o device.o horner.o
    ar rcsT thin.a host.o device.o
    cp ./*.o ./*.a library.so fixed seeds/object
    cp ./*.o ./*.a library.so fixed seeds/link
    printf '%s\n' /lib/crt1.o '(a.a)b.o' 'c.a(d.o)' "ld: a.o: undefined reference to \`factor'" \
        'ld.lld: error: undefined symbol: factor' ' .pim.stand_in 0x10' >seeds/link/words

    pim-ld host.o device.o -o program
    pim-sim --json=report.json --annotate ./program 2>table
    tr -s ' \n' ' ' <report.json | tee seeds/object/report >seeds/report/report
    printf '1\n0\n%s\n%s\n0\n\n1\nx\n0\n\n' "$(wc -c <seeds/report/report)" "$(cat seeds/report/report)" \
        >seeds/report/result
    tr -d ' \n' <"$top_srcdir/testsuite/stored/0.1.0/report.json" >seeds/report/launched
}

make_seeds() {
    mkdir -p seeds/{description,instruction,source,assembly,object,link,replay,report}
    cp "$top_srcdir"/testsuite/fuzz/{kernel,device}.s .
    make_text_seeds
    make_command_line_seeds
    make_binary_seeds
}
