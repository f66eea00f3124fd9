# Writes assembly for the tools to be timed on:
#
#     awk -f source.awk isa=rvu|avx512|amc shape=SHAPE count=N [syntax=att] [frames=1] /dev/null
#
#     instructions  N of them, a hundred to a function, on 64 arrays
#     sections      N functions of four, each in a section as with -ffunction-sections
#     groups        the same, each a COMDAT group as with C++'s templates
#     symbols       N labelled instructions, on N arrays
#     macros        N uses of a macro of four
#
# "frames" adds the unwind directives that a compiler writes. Macros are in Intel syntax only.
# For rvu and avx512 the same random choices are made, so the two files correspond line by line:
# the same operations, addresses and symbols. A third of the addresses name a symbol, and
# half of the symbols are global. One instruction in eight has a label, as the
# head of a loop would. Names begin with "prefix", so that several files can be linked.

function pick(n) {
    seed = seed * 16807 % 2147483647 # exact in any awk's doubles
    return seed % n
}

function gpr() { return percent gprs[1 + pick(gpr_count)] }

function array() { return prefix "array" pick(arrays) }

# x86 reaches a symbol from a position-independent program only by rip.
function address(    kind, offset, base, scale) {
    kind = pick(6)
    offset = 64 * (1 + pick(4096))
    if (kind < 2)
        return att ? array() "+" offset "(%rip)" : "[rip+" array() "+" offset "]"
    base = gpr()
    if (kind == 2)
        return att ? "(" base ")" : "[" base "]"
    if (kind == 3)
        return att ? offset "(" base ")" : "[" base "+" offset "]"
    scale = 2 ^ pick(4)
    return att ? offset "(" base "," gpr() "," scale ")" : "[" base "+" gpr() "*" scale "+" offset "]"
}

function vector(    n) {
    n = pick(256)
    if (isa == "avx512")
        return percent "zmm" n % 32
    return percent "V_" (int(n / 8) - int(n / 8) % (bytes / 256)) "_R" 8 * bytes "b_" n % 8
}

function then(operands, operand) { return att ? operand ", " operands : operands ", " operand }

function instruction(    kind, operation, wide, operands, i) {
    kind = pick(10)
    operation = kind < 3 ? 1 : kind < 5 ? 2 : 3 + pick(operation_count - 2)
    wide = pick(2)
    bytes = 256 * 2 ^ pick(6)
    operands = operation == 2 ? address() : vector()
    for (i = 1; i <= length(sources[operation]); i++)
        operands = then(operands, substr(sources[operation], i, 1) == "m" ? address() : vector())
    if (isa == "avx512")
        return "\t" x86[operation, wide] " " operands
    return "\tPIM_" bytes "B_" names[operation] (wide ? "_QWORD " : "_DWORD ") operands
}

# A word of the AMC: a load in one slice, and a sum in another. Neither needs an earlier result.
function word(    slice, other) {
    slice = "s" pick(4) "."
    other = "s" (substr(slice, 2, 1) + 1) % 4 "."
    if (pick(4) == 0)
        return "\tla " slice "r" (16 + words++ % 8) ", " array()
    return "\tld " slice "r" (16 + words % 8) ", [" slice "r" pick(8) "] || add " other "r" \
        (8 + words++ % 8) ", " other "r" pick(8) ", " pick(100)
}

function operation_named(name, narrow, wide, its_sources) {
    names[++operation_count] = name
    x86[operation_count, 0] = narrow
    x86[operation_count, 1] = wide
    sources[operation_count] = its_sources
}

function describe_operations() {
    operation_named("LOAD", "vmovdqu32", "vmovdqu64", "m")
    operation_named("STORE", "vmovups", "vmovupd", "v")
    operation_named("BROADCAST", "vpbroadcastd", "vpbroadcastq", "m")
    operation_named("VADD", "vpaddd", "vpaddq", "vv")
    operation_named("VSUB", "vpsubd", "vpsubq", "vv")
    operation_named("VMUL", "vpmulld", "vpmullq", "vv")
    operation_named("VMIN", "vpminsd", "vpminsq", "vv")
    operation_named("VUMAX", "vpmaxud", "vpmaxuq", "vv")
    operation_named("VAND", "vpandd", "vpandq", "vv")
    operation_named("VXOR", "vpxord", "vpxorq", "vv")
    operation_named("VSHL", "vpsllvd", "vpsllvq", "vv")
    operation_named("VABS", "vpabsd", "vpabsq", "v")
    operation_named("VFADD", "vaddps", "vaddpd", "vv")
    operation_named("VFMUL", "vmulps", "vmulpd", "vv")
    operation_named("VFDIV", "vdivps", "vdivpd", "vv")
    operation_named("VFMAX", "vmaxps", "vmaxpd", "vv")
    operation_named("VFSQRT", "vsqrtps", "vsqrtpd", "v")
    operation_named("VCVTIF", "vcvtdq2ps", "vcvtqq2pd", "v")
}

function put_function(number, size,    name, i) {
    name = prefix "function" number
    if (shape == "sections")
        print "\t.section .text." name ",\"ax\",@progbits"
    if (shape == "groups")
        print "\t.section .text." name ",\"axG\",@progbits," name ",comdat"
    print "\t.globl " name "\n\t.type " name ", @function\n" name ":"
    if (frames)
        print "\t.cfi_startproc"
    for (i = 0; i < size; i++) {
        if (shape == "symbols")
            print name "_" i ":"
        else if (pick(8) == 0)
            print ".L" number "_" i ":"
        if (shape == "macros")
            print "\tstep " pick(8) ", " 64 * pick(4096)
        else
            print isa == "amc" ? word() : instruction()
    }
    print (isa == "amc" ? "\trepeat 8\n\thalt" : "\tret")
    print (frames ? "\t.cfi_endproc\n" : "") "\t.size " name ", .-" name
}

function put_macro(    v) {
    v = "V_0_R2048b_\\r"
    print "\t.macro step r, offset"
    print "\tPIM_256B_LOAD_DWORD " v ", [rsi+\\offset]"
    print "\tPIM_256B_VFMUL_DWORD " v ", " v ", " v
    print "\tPIM_256B_STORE_DWORD [rdi+" array() "+\\offset], " v
    print "\tadd rdi, 256\n\t.endm"
}

function put_arrays(    i) {
    print "\t.bss"
    for (i = 0; i < arrays; i++)
        print (i % 2 ? "\t.globl " prefix "array" i "\n" : "") prefix "array" i ":\t.skip 64"
    if (isa != "amc")
        print "\t.section .note.GNU-stack,\"\",@progbits"
}

END {
    seed = 1
    att = syntax == "att"
    percent = att ? "%" : ""
    gpr_count = split("rax rbx rcx rdx rsi rdi rbp r8 r9 r10 r11 r12 r13 r14 r15", gprs)
    arrays = shape == "symbols" ? count : 64
    describe_operations()

    print isa == "amc" ? "\t.isa amc" : att ? "\t.att_syntax" : "\t.intel_syntax noprefix"
    if (shape == "macros")
        put_macro()
    apart = shape == "sections" || shape == "groups"
    for (n = 0; n < (apart ? count : count / 100); n++)
        put_function(n, apart ? 4 : 100)
    put_arrays()
}
