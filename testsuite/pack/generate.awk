# Writes KERNELS random functions, each named PREFIX and its number, as plain sequences. They use
# few registers and nearby addresses, so that nearly every pair of operations could conflict.
# r0 points into the memory and r1 at a place for the registers' last values.

function pick(n) {
    SEED = SEED * 16807 % 2147483647
    return int(SEED / 8) % n
}

function one_of(list,    items) { return items[1 + pick(split(list, items, " "))] }
function emit(text) { print "\t" text }
function own(name) { return "s" slice "." name }
function r() { return own("r" (2 + pick(3))) }
function v() { return own("v" pick(3)) }
function any_r() { return "s" pick(4) ".r" (2 + pick(3)) }
function any_v() { return "s" pick(4) ".v" pick(3) }
function pointer() { return own("r" (8 + pick(2))) }
function mask() { return pick(4) ? "" : ", " own("m0") }
function arithmetic() { return one_of("add sub mul xor add") }
function access() { return one_of("ld ld ld ldw st st stw stadd") }

function count(    n) {
    n = pick(4) ? usual : one_of("1 2 3 8 32 VL s0.r10 s1.r10")
    return n == "1" ? "" : "repeat " n " || "
}

function address(is_vector,    n) {
    n = pick(4)
    if (n == 0)
        return "[" pointer() "]"
    if (n == 1)
        return "[" pointer() ", " (is_vector ? own("v3") : 4 * pick(9) - 16) "]"
    return "[" pointer() "], " one_of("8 8 -8 16 4 0 " own("r12"))
}

function operation(    n) {
    slice = pick(slices)
    n = pick(26)
    if (n < 3) emit(arithmetic() " " r() ", " r() ", " (pick(2) ? r() : "VL+" pick(99)))
    else if (n < 7) emit(count() arithmetic() " " v() ", " any_v() ", " (pick(2) ? any_v() : r()) mask())
    else if (n < 8) emit(count() "fmin " v() ", " any_v() ", " any_v() "[" pick(9) "]" mask())
    else if (n < 12) emit(count() access() " " v() ", " address(1) mask())
    else if (n < 16) emit(access() " " r() ", " address(0))
    else if (n < 17) emit("copy " r() ", " any_r())
    else if (n < 18) emit("mov " r() ", " any_v() "[" (pick(2) ? r() : pick(32)) "]")
    else if (n < 19) emit("mov " v() "[" (pick(2) ? r() : pick(32)) "], " r())
    else if (n < 20) emit(count() "cmplt " own("m0") ", " any_v() ", " any_v())
    else if (n < 21) emit(pick(2) ? "and " own("r10") ", " r() ", 15" : "const " r() ", " pick(99999))
    else if (n < 22) emit(pick(2) ? "add " pointer() ", " pointer() ", 8" : "mov " r() ", " own("m0"))
    else if (n < 23) emit(pick(3) ? "twice " r() ", " r() : "fence")
    else if (n < 24) emit("div " r() ", " r() ", " (1 + pick(9)))
    else if (n < 25) emit(count() "div " v() ", " any_v() ", " (1 + pick(9)) mask())
    else emit("mul s0.r2, s0.r3, s0.r4 || div s1.r3, s1.r2, 3")
}

function operations(n) { while (n-- > 0) operation() }

function stretch(name,    n, label) {
    n = pick(5)
    label = ".L" name "_" ++labels
    if (n == 0) {
        emit("mov s0.r11, " (1 + pick(3)))
        print label ":"
        operations(1 + pick(10))
        emit("loop s0.r11, " label)
    } else if (n == 1) {
        emit((pick(4) ? "bgtz " any_r() ", " : "jump ") label)
        operations(pick(6))
        print label ":"
    } else if (n == 2) {
        emit("call s0.r31, " name "_helper")
    }
    operations(pick(12))
}

function kernel(name,    i) {
    slices = 1 + pick(4)
    usual = one_of("1 2 4 32 s0.r10")
    print ".globl " name "\n" name ":"
    for (slice = 0; slice < 4; slice++) {
        for (i = 0; i < 3; i++) {
            emit("ld " own("r" (2 + i)) ", [" own("r0") "], 8")
            emit("repeat 32 || ld " own("v" i) ", [" own("r0") "], " (slice % 2 ? -8 : 8))
        }
        emit("repeat 32 || and " own("v3") ", " own("v0") ", 7")
        emit("mov " own("r10") ", 5")
        emit("mov " own("r12") ", 8")
        emit("copy " own("r8") ", s0.r0")
        emit("copy " own("r9") ", s0.r0")
    }
    for (i = 0; i < 6; i++)
        stretch(name)
    for (slice = 0; slice < 4; slice++) {
        emit("add " own("r1") ", " own("r1") ", " 1024 * slice)
        emit("mov " own("r5") ", " own("m0"))
        for (i = 0; i < 3; i++)
            emit("repeat 32 || st " own("v" i) ", [" own("r1") "], 8")
        for (i = 2; i < 10; i += i == 5 ? 3 : 1)
            emit("st " own("r" i) ", [" own("r1") "], 8")
    }
    emit("halt")
    print name "_helper:"
    operations(1 + pick(6))
    emit("ret s0.r31")
}

BEGIN {
    print ".isa amc\n.set VL, 8\n.macro twice d, a"
    emit("mul \\d, \\a, 3")
    emit("add \\d, \\d, \\a")
    print ".endm"
    for (k = 0; k < KERNELS; k++)
        kernel(PREFIX k)
}
