#!/bin/bash
# Each x86 instruction means to the lifter what it means to the processor. A row's
# instructions run in a loop that loads their operands and stores all that they may write.
# shellcheck source=testsuite/lift/lib.sh
. "$(dirname "$0")/lib.sh"

count=0

# integer INSTRUCTIONS: on rax, rcx and r9, and on memory at M.
integer() {
    define "row_$((count += 1))_bits" <<END
    xor r10d, r10d; mov r11, rcx; mov r8, rdx; shl r11, 3; jz 2f
1:  mov rax, [rsi+r10]; mov rcx, [r8+r10]; mov r9, [rdi+r10]
    ${1//M/[r8+r10]} # $1
    mov [rdi+r10], rax; mov [rsi+r10], r9
    add r10, 8; cmp r10, r11; jne 1b
2:  xor eax, eax; ret
END
}

# vector LETTER KIND INSTRUCTIONS: on registers A, B and C, as wide as LETTER says,
# and on memory at M. With zmm registers, k1 and k2 are set as well.
vector() {
    local code=${3//M/[rdx+rax]} move=vmovups bytes=64 masks=
    code=${code//A/$1mm0} code=${code//B/$1mm1} code=${code//C/$1mm2}
    case $1 in
    x) move=movups bytes=16 ;;
    y) bytes=32 ;;
    z) masks="vpcmpd k1, zmm1, zmm2, 1; vpcmpd k2, zmm0, zmm2, 1" ;;
    esac
    define "row_$((count += 1))_$2" <<END
    xor eax, eax; imul rcx, rcx, $bytes; test rcx, rcx; jz 2f
1:  $move $1mm0, [rdi+rax]; $move $1mm1, [rsi+rax]; $move $1mm2, [rdx+rax]; $masks
    $code # $3
    $move [rdi+rax], $1mm0
    add rax, $bytes; cmp rax, rcx; jne 1b
2:  xor eax, eax; ret
END
}

integer_rows() {
    local op pair code row
    for pair in "rax, rcx" "eax, ecx" "ax, cx" "al, cl" "eax, -5" "rax, M"; do
        for op in add sub and or xor; do
            integer "$op $pair; sets r9b"
        done
        integer "cmp eax, r9d; adc $pair; cmp r9, rcx; sbb $pair"
    done
    for code in b be e s l le a ge; do
        for row in "cmp rax, rcx" "cmp al, cl" "neg eax"; do
            integer "$row; cmov$code r9d, ecx; set$code al"
        done
    done
    for row in "add eax, 5; setl al; setc r9b" "add rax, -1; setle al; setc r9b" "add rax, rcx; setc r9b" \
        "test eax, ecx; setle al" "cmp eax, ecx; inc r9d; setc al" "dec eax; setl r9b" "not rax; not r9w"; do
        integer "$row"
    done
    for op in shl shr sar rol ror; do
        integer "$op eax, cl; $op r9, cl"
        integer "$op rax, 32; $op r9d, 1"
    done
    for row in "shl al, cl; sar r9w, cl" "shr ax, 3; sar r9b, 7" "imul rax, rcx; imul r9d, M, -7" \
        "movzx eax, cl; movsx r9, cx" "movsx eax, cl; movsxd r9, ecx" "lea eax, [rcx+r9*8-3]; xchg rax, r9" \
        "cdqe; cqo; mov r9, rdx" "bts eax, ecx; btr r9, rcx; setc al" "btc rax, 63; bt ecx, 2; sbb r9, r9" \
        "or ecx, 1; xor edx, edx; div ecx; mov r9, rdx" "and ecx, 255; inc ecx; cqo; idiv rcx; mov r9, rdx"; do
        integer "$row"
    done
    ! has_cpu bmi2 || integer "shlx eax, eax, ecx; sarx r9, r9, rcx; rorx rax, rax, 9; andn r9, r9, rax"
}

# rows LETTER KIND OPERANDS MNEMONIC...
rows() {
    local mnemonic
    for mnemonic in "${@:4}"; do
        vector "$1" "$2" "$mnemonic $3"
    done
}

sse_rows() {
    rows x ps "A, B" {add,sub,mul,div,min,max,sqrt,cmpeq,cmplt,cmpnle,cmpunord}ps {sub,min,sqrt,cmple}ss
    rows x pd "A, M" {sub,div,max,cmpneq,andn}pd {div,max,cmpord}sd cvtsd2ss cvttpd2dq cvtpd2ps
    rows x ps "A, B" cvtps2pd cvtss2sd cvttps2dq cvtps2dq
    rows x bits "A, B" p{add,sub}{d,q} p{and,andn,or,xor} pmuludq pcmp{eq,gt}d cvtdq2p{s,d} ps{ll,rl}{d,q} psrad \
        unpck{l,h}p{s,d} punpck{l,h}{dq,qdq} mov{ss,sd,q,hlps,lhps}
    rows x bits "A, M" mov{ss,sd,lps,hps}
    rows x bits "A, B, 0x9d" shufps shufpd pshufd
    rows x bits "A, 4" ps{ll,rl}{d,q,dq} psrad
    rows x ps "" "cvttss2si r8, B; cvtsi2ss A, r8" "cvtss2si r8d, B; cvtsi2sd A, r8d"
    for code in a ae e p; do
        vector x pd "xor r8d, r8d; ucomisd B, C; set$code r8b; movq A, r8"
    done
}

avx2_rows() {
    rows x bits "A, B" blendvp{s,d} pabsd pmul{ld,dq} p{min,max}{s,u}d pcmp{eq,gt}q pmov{s,z}xdq mov{ddup,shdup,sldup}
    rows x bits "A, B, 0x9c" blendp{s,d} insertps
    rows x bits "" "palignr A, B, 12" "pblendw A, B, 0xc3" "pextrd r8d, B, 3; pinsrd A, r8d, 1" "pinsrq A, M, 1"
    rows y ps "A, B, C" vf{m,nm}{add,sub}{132,231}ps vfmadd213ps vcmp{eq_uq,nge,ngt,neq_oq,ge,gt,true}ps
    rows y pd "xmm0, xmm1, xmm2" vfnmsub213sd vsqrtsd vmovsd vsubsd
    rows y bits "A, B, M" vps{ll,rl}v{d,q} vpsravd vpunpckhdq vmaskmovps vpmaskmovq
    rows y bits "A, B, C, 0x83" vperm2i128 vshufp{s,d} vpblendd
    rows y bits "A, B, 0x9d" vperm{q,ilps,ilpd}
    rows y bits "A, xmm1" vpbroadcast{d,q} vpmovsxdq
    rows y bits "" "vblendvps A, A, B, C" "vpcmpgtd C, B, C; vpblendvb A, A, B, C" "vinserti128 A, B, xmm2, 1" \
        "vextracti128 xmm0, B, 1" "vbroadcasti128 A, M" "vpmaskmovd M, B, A" \
        "vpsrld B, B, 26; vpgatherdd A, [rdx+B*4], C" "vpsrlq B, B, 58; vgatherqps xmm0, [rdx+B*4], xmm2"
}

avx512_rows() {
    rows z ps "" "vaddps A{k1}, B, C" "vmaxps A{k1}{z}, B, M{1to16}" "vfmadd231ps A{k2}, B, M" \
        "vcmpps k1{k2}, B, C, 13; vpmovm2d A, k1" "vcvttps2udq A, B" "vcvttps2qq A, ymm1" "vsubss xmm0{k1}{z}, xmm1, xmm2"
    rows z bits "A{k1}, B, C" vp{mullq,minuq,maxsq,andnd,xorq,sravq,blendmd,unpckldq,unpckhqdq}
    rows z bits "A{k1}{z}, B, M" vpblendmq
    rows z bits "A{k2}, B, C, 0x9d" vpternlog{d,q} valign{d,q} vshufi{32x4,64x2} vshufpd
    rows z bits "A{k2}, B, 37" vpro{ld,rq} vpsraq vpermq vpshufd
    rows z bits "A{k1}, B" vpabsq vmovdq{a32,u64} vmovddup vcvt{udq2ps,qq2pd,uqq2pd}
    for code in "vpcmpuq k1, B, C, 2" "vpcmpd k1, B, C, 5" "vptestmd k1{k2}, B, C" "vptestnmq k1, B, C" "vpmovd2m k1, B" \
        k{andn,xnor,or}"w k1, k1, k2" "knotb k1, k2" "kshiftrw k1, k1, 8" "kunpckbw k1, k1, k2" "kmovb k1, k2"; do
        vector z bits "$code; vmovdqa32 A{k1}, B"
    done
    rows z bits "" "vpmovqd ymm0{k1}, B" "vmovups M{k1}, B" "vpbroadcastq A{k1}, M" "vbroadcasti32x4 A, M" \
        "vextracti32x8 ymm0{k1}, B, 1" "vinserti64x2 A{k1}, B, xmm2, 2" "vcvtqq2ps ymm0, B" \
        "vpsrld B, B, 26; vpgatherdq A{k1}, [rdx+ymm1*8]"
}

integer_rows >integer.s
twins integer.s
sse_rows >sse.s
twins sse.s
need_cpu avx2
avx2_rows >avx2.s
twins avx2.s
need_cpu avx512dq
avx512_rows >avx512.s
twins avx512.s
