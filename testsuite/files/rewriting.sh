#!/bin/bash
# pim-opt and pim-cc do the same however a file is saved, and keep its lines as they are.
# shellcheck source=testsuite/files/lib.sh
. "$(dirname "$0")/lib.sh"

cat >loop.s <<'END'
# note
	.globl f
f:	xorl %eax, %eax # note
.L1:	movl (%rdi,%rax,4), %ecx
	addl $3, %ecx
	movl %ecx, (%rdi,%rax,4) /* note */
	addq $1, %rax
	cmpq %rsi, %rax
	jne .L1
	ret
END
grep -v '^#' "$top_srcdir/examples/amc/horner.s" | sed '1i# note' >device.s

# The result of a saved file is the clean one's, saved in the same way.
optimize=(pim-opt --offload=always --remarks in.s)
for source in loop.s "$top_srcdir/examples/saxpy.s" device.s; do
    cp "$source" in.s
    exits 0 "${optimize[@]}"
    mv out wanted && mv err remarks
    ! cmp -s wanted in.s || fail "$source is not changed"
    for form in 's/\n/\r\n/g' 's/\n/\r/g' 's/^/\xef\xbb\xbf/' 's/ note/ \xe9 größe\xc2\xa0/g'; do
        sed -z "$form" "$source" >in.s
        exits 0 "${optimize[@]}"
        sed -z "$form" wanted | cmp - out || fail "$source differs after $form"
        cmp remarks err
    done
done

compile() {
    pim-cc -g --pim-offload=always -c "$name" -o in.o && pim-objdump -dl in.o
}
name=in.s
cp loop.s clean
takes_every_form $name compile 3, 's/[a-z]*[lq] \|%[a-z]*\|jne\|ret/\U&/g'
contains wanted PIM_
name=in.S
sed '1s|.*|#define STEP 3 /* note */|; s/3,/STEP,/' loop.s >clean
takes_every_form $name compile STEP,
contains wanted PIM_

cp loop.s in.s
tune() {
    "${optimize[@]}" --tuning=in.tuning
}
pim-opt --dump=tuning in.s 2>&1 >/dev/null | grep -o '^loop [^#]*' >loops
printf '%s\n' '# note' 'pim-tuning 1' "$(xargs <loops) vector-size=1024 # note" >clean
takes_every_form in.tuning tune vector-size
contains wanted 'at 1024 bytes'
names_pastes in.tuning tune 1024
