/* Blocks, entries, dominators, loops and liveness. */

#include "config.h"

#include "testsuite/opt/fixture.h"

#include <string.h>

#define FUNCTION(name) ".globl " name "; .type " name ", @function; " name ": "

static bool is_live(const struct flow *flow, const char *label, enum x86_gpr gpr)
{
    return block_at(flow, label)->live_in.gprs >> gpr & 1;
}

static bool is_entry(const struct flow *flow, const char *label)
{
    return block_at(flow, label) && block_at(flow, label)->is_entry;
}

START_TEST(loops_nest)
{
    const struct flow *flow = flow_of(FUNCTION("f") "xor eax, eax\n"
                                                    "outer: xor ecx, ecx; jmp inner; .p2align 5\n"
                                                    "inner: inc ecx; jnz inner\n"
                                                    "second: dec edx; jnz second\n"
                                                    "tail: inc eax; jnz outer\n"
                                                    "done: ret");
    ck_assert_uint_eq(flow->loops.count, 3);
    const struct loop *outer = flow->loops.items[0];
    ck_assert_ptr_eq(outer->header, block_at(flow, "outer"));
    ck_assert_uint_eq(outer->blocks.count, 4);
    ck_assert_uint_eq(outer->children.count, 2);
    ck_assert_ptr_eq(outer->children.items[1]->header, block_at(flow, "second"));
    ck_assert_uint_eq(block_at(flow, "inner")->loop->depth, 2);
    ck_assert_uint_eq(block_at(flow, "inner")->predecessors.count, 2);
    ck_assert_ptr_eq(block_at(flow, "tail")->loop, outer);
    ck_assert(!loop_contains(outer, block_at(flow, "done")));
    ck_assert_str_eq(block_at(flow, "done")->function, "f");
}
END_TEST

START_TEST(a_cold_part_belongs_to_its_loop)
{
    const struct flow *flow = flow_of(FUNCTION("f") "xor r11d, r11d\n"
                                                    "top: dec edi; js cold\n"
                                                    "back: test edi, edi; jnz top; ret\n"
                                                    ".section .text.unlikely; nop; ud2\n"
                                                    "cold: mov eax, r11d; jmp back");
    ck_assert_ptr_eq(block_at(flow, "top")->taken, block_at(flow, "cold"));
    ck_assert(loop_contains(block_at(flow, "top")->loop, block_at(flow, "cold")));
    ck_assert(is_live(flow, "back", X86_R11));
}
END_TEST

/* Label a is reached in a way that no branch shows, and b is not. */
static const char *const hidden_ways[] = {
    ".data; .quad .La",
    ".section .rodata; .long 0; .Ltable: .long .Lend - .Ltable, .Lend - .Ltable, .La - .Ltable",
    ".section .rodata; .Ltable: .irp to, .Lend, .Lend, .La; .long \\to - .Ltable; .endr",
    ".section .rodata; .long .La - .",
    ".section .rodata; .byte .La - f",
    "lea rax, [rip+.La]",
    "mov eax, offset .La",
    ".section .text.other; lea rax, [rip+.La]",
    "call .La",
    ".section .gcc_except_table,\"a\"\n.uleb128 .Lb-f\n.uleb128 .Lend-.Lb\n.uleb128 .La-f",
};

START_TEST(taking_an_address_makes_an_entry)
{
    const struct flow *flow =
        flow_of(arena_printf(&test_arena,
                             FUNCTION("f") "nop; .La: nop; .Lb: .fill 20, 1, 0x90; .Lend: ret\n"
                                           ".pushsection .debug_info; .quad .Lb; .popsection\n%s",
                             hidden_ways[_i]));
    ck_assert(is_entry(flow, ".La"));
    ck_assert(!is_entry(flow, ".Lb"));
}
END_TEST

START_TEST(a_second_way_in_spoils_a_loop)
{
    ck_assert_uint_eq(flow_of("jz b; a: nop; b: dec eax; jnz a; ret")->loops.count, 0);
    ck_assert_uint_eq(flow_of("nop; a: nop; b: dec eax; jnz a; ret; jmp b")->loops.count, 0);
}
END_TEST

START_TEST(a_last_call_does_not_return)
{
    const struct flow *flow =
        flow_of(FUNCTION("f") "call g; call abort; .p2align 4\n" FUNCTION("g") "ret");
    ck_assert_uint_eq(block_at(flow, "f")->insn_count, 2);
    ck_assert_int_eq(block_at(flow, "f")->control, X86_CALL);
    ck_assert_uint_eq(block_at(flow, "g")->predecessors.count, 0);
}
END_TEST

static const struct {
    const char *text;
    bool r11, flags;
} endings[] = {
    {"ret", false, false},
    {"ud2", false, false},
    {"nop", true, false},
    {"jmp elsewhere", true, false},
    {"jz elsewhere; ret", true, true},
    {"jmp rax", true, false},
    {"jmp rax; 1: setz al; ret; .data; .quad 1b", true, true},
    {"call elsewhere; setz al; ret", false, false},
    {"call helper; mov eax, r11d; ret; helper: ret", true, false},
    {"mov r11b, 1; mov eax, r11d; ret", true, false},
    {"shl eax, cl; setz al; ret", false, true},
    {".byte 6; ret", true, true},
};

START_TEST(liveness_is_cautious)
{
    const struct flow *flow = flow_of(arena_printf(
        &test_arena, FUNCTION("f") "xor r11d, r11d; jmp here; here: %s", endings[_i].text));
    ck_assert_int_eq(is_live(flow, "here", X86_R11), endings[_i].r11);
    ck_assert_int_eq(block_at(flow, "here")->live_in.flags != 0, endings[_i].flags);
}
END_TEST

START_TEST(a_caller_may_keep_what_a_function_does_not_write)
{
    const struct flow *flow = flow_of(FUNCTION(
        "f") "mov ecx, 1; movss xmm4, xmm0; jmp here; here: ret\n" FUNCTION("g") "mov r8d, 1; ret");
    ck_assert(is_live(flow, "here", X86_R8));
    ck_assert(is_live(flow, "here", X86_RBX));
    ck_assert(!is_live(flow, "here", X86_RCX));
    for (size_t part = 0; part < X86_VECTOR_PARTS; part++)
        ck_assert_uint_eq(block_at(flow, "here")->live_in.vectors[part], ~(1U << 4));
}
END_TEST

enum { RANDOM_BLOCKS = 24 };

/* The blocks that BLOCK leads to without passing through AVOIDED, added to SEEN. */
static uint64_t reach(const struct block *block, const struct block *avoided, uint64_t seen)
{
    if (!block || block == avoided || (seen >> block->number & 1))
        return seen;
    seen |= UINT64_C(1) << block->number;
    return reach(block->next, avoided, reach(block->taken, avoided, seen));
}

static void check_by_definition(const struct flow *flow, const struct block *header)
{
    uint64_t around = 0, latches = 0;
    VECTOR_EACH(block, &flow->blocks)
        if ((*block)->is_entry)
            around = reach(*block, header, around);
    VECTOR_EACH(block, &header->predecessors)
        latches |= ~around & UINT64_C(1) << (*block)->number;
    const struct loop *loop = header->loop && header->loop->header == header ? header->loop : NULL;
    ck_assert_int_eq(loop != NULL, latches != 0);
    VECTOR_EACH(block, &flow->blocks) {
        ck_assert_int_eq(block_dominates(header, *block), !(around >> (*block)->number & 1));
        if (loop)
            ck_assert_int_eq(loop_contains(loop, *block),
                             *block == header || (reach(*block, header, 0) & latches));
    }
}

START_TEST(random_graphs_meet_the_definitions)
{
    static const char *const jumps[] = {"jz", "jz", "jz", "jz", "jz", "jz", "jmp"};
    uint64_t seed = (uint64_t)_i;
    struct text text = {.arena = &test_arena};
    for (unsigned i = 0; i < RANDOM_BLOCKS; i++) {
        const unsigned reach_back = 2 + (unsigned)_i % 8;
        const unsigned to = i + RANDOM_BLOCKS + 3 - next_random(&seed) % (reach_back + 3);
        text_printf(&text, "b%u: %s b%u\n", i, jumps[next_random(&seed) % COUNT_OF(jumps)],
                    to % RANDOM_BLOCKS);
    }
    const struct flow *flow = flow_of(text.bytes);
    ck_assert_uint_eq(flow->blocks.count, RANDOM_BLOCKS);
    VECTOR_EACH(block, &flow->blocks)
        check_by_definition(flow, *block);
}
END_TEST

START_TEST(a_long_chain_needs_no_stack)
{
    const struct flow *flow = flow_of("nop; top: .rept 50000; jz .+2; .endr; jnz top; ret");
    ck_assert_uint_eq(flow->loops.count, 1);
    ck_assert_uint_eq(flow->loops.items[0]->blocks.count, 50001);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("flow");
    TCase *tests = add_case(suite, "flow");
    tcase_add_test(tests, loops_nest);
    tcase_add_test(tests, a_cold_part_belongs_to_its_loop);
    tcase_add_loop_test(tests, taking_an_address_makes_an_entry, 0, COUNT_OF(hidden_ways));
    tcase_add_test(tests, a_second_way_in_spoils_a_loop);
    tcase_add_test(tests, a_last_call_does_not_return);
    tcase_add_loop_test(tests, liveness_is_cautious, 0, COUNT_OF(endings));
    tcase_add_test(tests, a_caller_may_keep_what_a_function_does_not_write);
    tcase_add_loop_test(tests, random_graphs_meet_the_definitions, 0, 40);
    tcase_add_test(tests, a_long_chain_needs_no_stack);
    return suite;
}
