#!/bin/bash
# Vim highlights what each table has, and nothing else.
# shellcheck source=testsuite/lib.sh
. "$(dirname "$0")/../lib.sh"
need_program vim

mkdir -p after/syntax/asm
cp "${top_builddir:?}/isagen/pim.vim" after/syntax/asm
cat >show.vim <<'END'
let lines = []
for row in range(1, line('$'))
  let [shown, last] = ['', '']
  for column in range(1, col([row, '$']))
    let group = matchstr(synIDattr(synID(row, column, 1), 'name'), '^pim\zs.')
    let shown .= (group ==# last ? '' : (last == '' ? '' : '>') . (group == '' ? '' : group . '<'))
    let [shown, last] = [shown . getline(row)[column - 1], group]
  endfor
  call add(lines, shown)
endfor
call writefile(lines, 'shown')
END

run_vim() {
    exits 0 vim -Nu NONE -i NONE -n -es --cmd "set runtimepath=\$VIMRUNTIME,after" --cmd 'syntax on' \
        "$@" -c quit file.s </dev/null
}

# shows [COMMAND] <TEXT: the text comes with its groups marked, as M<mnemonic> and R<register>.
shows() {
    cat >expected
    sed -E 's/[MRCS]<([^>]*)>/\1/g' expected >file.s
    run_vim -c "${1:-}" -S show.vim
    diff expected shown
}

shows <<'END'
f: M<PIM_256B_VADD_DWORD> R<V_0_R2048b_1>, R<VR12>, R<%v_31_r2048b_0>  # PIM_FENCE
M<pim_fence>
PIM_256B_VAD_DWORD VR, V_0
PIM_4B_VADD_QWORD
PIM_256B_NGATHER_DWORD
PIM_FENCE: call PIM_FENCE.x
.ascii "PIM_FENCE"
M<AiM ISR_EOC>
M<AiM  EOC>
M<R GPR> 0
add rax, R
END

shows <<'END'
.isa amc
M<add> R<s0.r1>, R<s(\s).r2>, 4 S<||> M<halt>
END

shows "let b:pim_isa = 'amc' | set syntax=asm" <<'END'
M<halt> S<||> PIM_FENCE
END

# Every mnemonic that the generated tests accept.
for isa in "$top_srcdir"/isa-spec/*.isa; do
    sed -n 's/^isa \([^ ]*\).*model=launched.*/.isa \1/p' "$isa" >file.s
    pim-isagen --emit=tests "$isa" | awk '$1 == "accept" && !seen[$2 ($2 ~ /_/ ? "" : $3)]++' |
        cut -d ' ' -f 2- >>file.s
    echo bogus >>file.s
    run_vim -c "g/^\w/if synIDattr(synID(line('.'), 1, 1), 'name') !=# 'pimMnemonic' | print | endif"
    equal "$(cat out)" bogus
done

cat >toy.isa <<'END'
isa toy  revision=1  word=16  "A toy"
mnemonic "{name}{bytes}.{lane}"
field op     5:0
field bytes  6  values=64,256
field lane   7  values=w:32,x:64
type vreg  vector "v{vault}_{index}"  vault=4  index=3
type way   choice values=up,down
operand d  vreg  14:8  writes
operand w  way   15
format rw  "{d}, {w}"  bits=op,bytes,lane,d,w
fold  rw  op=1  lanes=u32  unit=int_alu  { d = w }
END
pim-isagen --emit=vim -o after/syntax/asm/toy.vim toy.isa
shows <<'END'
M<fold64.w> R<v1_2>, C<down>
fold64.x
fold64_w
END
