/* Locks RVU's encoding. A wrong table would round-trip perfectly, so these bytes
   were worked out from the bit positions in the description, not by the encoder.
   Never change a row; a new entry needs a new one.

   The groups are: the opcode; a byte with the size in bits 3:0, the lane in 5:4,
   "has mask" in 6 and "has count" in 7; three registers as vault then index; the
   count and stride registers; the scalar operand; and then a third source, or a
   memory operand's mode, displacement and link. Bytes left off are zero. */

#include "config.h"

#include "support/arena.h"
#include "testsuite/unit.h"

#include <pim/isa.h>
#include <stdlib.h>
#include <string.h>

#define D32 " V_1_R2048b_2"
#define A32 ", V_3_R2048b_4"
#define B32 ", V_5_R2048b_6"
#define UNARY(name) "PIM_256B_" name "_DWORD" D32 A32
#define BINARY(name) UNARY(name) B32
#define TERNARY(name) BINARY(name) ", V_31_R2048b_7"
#define WIDEN(name) "PIM_256B_" name "_QWORD V_1_R2048b_2, V_3_R1024b_4"
#define NARROW(name) "PIM_256B_" name "_QWORD V_1_R1024b_2, V_3_R2048b_4"

// clang-format off
static const struct row {
    const char *bytes, *text;
} rows[] = {
    {"01 06 0000 0000 0000 00 00 1000 00400000", "PIM_256B_LOAD_DWORD V_0_R2048b_0, [rax+16384]"},
    {"01 db 0007 0000 0001 09 00 3b0f f8ffffff",
     "PIM_8192B_LOAD_QWORD V_0_R65536b_7, [r11+r9*8-8], V_0_R65536b_1, r9"},
    {"01 00 ffff 0000 0000 00 00 0070 04000000 f0ffffff",
     "PIM_4B_LOAD_DWORD V_255_R32b_255, fs:[0xfffffff0@tpoff+4]"},
    {"01 01 0000 0000 0000 00 00 2026 00000000 78563412",
     "PIM_8B_LOAD_DWORD V_0_R64b_0, [rcx*2+0x12345678@rel]"},
    {"02 0a 1003 0000 0000 00 00 1440 00000000 01000000",
     "PIM_4096B_STORE_DWORD [rsp+0x1@got], V_16_R32768b_3"},
    {"03 82 0102 0000 0000 21 00 1700", "PIM_16B_LOADS_DWORD V_1_R128b_2, [rdi], rdx, rcx"},
    {"04 53 0102 0000 0304 f0 00 1600", "PIM_32B_STORES_QWORD [rsi], V_1_R256b_2, r15, V_3_R256b_4"},
    {"05 04 0102 0304 0000 00 04 1300", "PIM_64B_GATHER_DWORD V_1_R512b_2, [rbx], V_3_R512b_4, 4"},
    {"06 c5 0102 0304 0506 08 ff 1500",
     "PIM_128B_SCATTER_DWORD [rbp], V_1_R1024b_2, V_3_R1024b_4, 255, V_5_R1024b_6, r8"},
    {"07 17 0202 0404 0000 00 04 1000", "PIM_512B_NGATHER_QWORD V_2_R2048b_2, [rax], V_4_R4096b_4, 4"},
    {"08 18 0202 0404 0000 00 0c 1000", "PIM_1024B_NSCATTER_QWORD [rax], V_2_R4096b_2, V_4_R8192b_4, 12"},
    {"09", "PIM_FENCE"},
    {"0a 09 0801 0000 0000 00 00 0000 00200100", "PIM_2048B_SPILL_DWORD 73728, V_8_R16384b_1"},
    {"0b 16 0102 0000 0000 00 00 0000 ffffff00", "PIM_256B_FILL_QWORD V_1_R2048b_2, 16777215"},

    {"10 06 0102 0000 0000 00 00 5302 04000000", "PIM_256B_BROADCAST_DWORD" D32 ", [rbx+rdx+4]"},
    {"11 86 0102 0000 0000 01 0a", "PIM_256B_BROADCAST_DWORD" D32 ", r10d, rcx"},
    {"12 16 0102 0000 0000 00 1f", "PIM_256B_BROADCAST_QWORD" D32 ", xmm31"},
    {"13 06 0102 0000 0000 00 00 0000 feffffff", "PIM_256B_BROADCAST_DWORD" D32 ", -2"},
    {"13 16 0102 0000 0000 00 00 0000 efcdab89 67452301",
     "PIM_256B_BROADCAST_QWORD" D32 ", 0x123456789abcdef"},
    {"14 06 0000 0304 0000 00 06 0000 3f00", "PIM_256B_EXTRACT_DWORD esi" A32 ", 63"},
    {"15 0b 0000 0004 0000 00 11 0000 ff07", "PIM_8192B_EXTRACT_DWORD xmm17, V_0_R65536b_4, 2047"},
    {"16 16 0000 0304 0000 70 0c", "PIM_256B_EXTRACT_QWORD r12" A32 ", rdi"},
    {"17 06 0000 0304 0000 30 02", "PIM_256B_EXTRACT_DWORD xmm2" A32 ", rbx"},
    {"18 86 0102 0304 0000 0e", UNARY("VMOV") ", r14"},
    {"19 96 0102 0000 0000 02", "PIM_256B_VINDEX_QWORD" D32 ", rdx"},
    {"1a 86 0102 0304 0506 03 00 1f07", TERNARY("VSELECT") ", rbx"},

    {"20 06 0102 0304 0506", BINARY("VADD")},
    {"20 96 0102 0304 0506 07", "PIM_256B_VADD_QWORD" D32 A32 B32 ", rdi"},
    {"21 06 0102 0304 0506", BINARY("VSUB")},
    {"22 06 0102 0304 0506", BINARY("VMUL")},
    {"23 06 0102 0304 0506", BINARY("VDIV")},
    {"24 06 0102 0304 0506", BINARY("VUDIV")},
    {"25 06 0102 0304 0506", BINARY("VREM")},
    {"26 06 0102 0304 0506", BINARY("VUREM")},
    {"27 06 0102 0304 0506", BINARY("VMIN")},
    {"28 06 0102 0304 0506", BINARY("VMAX")},
    {"29 06 0102 0304 0506", BINARY("VUMIN")},
    {"2a 06 0102 0304 0506", BINARY("VUMAX")},
    {"2b 06 0102 0304", UNARY("VABS")},

    {"30 06 0102 0304 0506", BINARY("VAND")},
    {"31 06 0102 0304 0506", BINARY("VOR")},
    {"32 06 0102 0304 0506", BINARY("VXOR")},
    {"33 06 0102 0304 0506", BINARY("VANDN")},
    {"34 06 0102 0304", UNARY("VNOT")},
    {"35 06 0102 0304 0506", BINARY("VSHL")},
    {"36 06 0102 0304 0506", BINARY("VSHR")},
    {"37 06 0102 0304 0506", BINARY("VSAR")},

    {"40 06 0102 0304 0506", BINARY("VFADD")},
    {"41 06 0102 0304 0506", BINARY("VFSUB")},
    {"42 06 0102 0304 0506", BINARY("VFMUL")},
    {"43 06 0102 0304 0506", BINARY("VFDIV")},
    {"44 06 0102 0304 0506", BINARY("VFMIN")},
    {"45 06 0102 0304 0506", BINARY("VFMAX")},
    {"46 06 0102 0304", UNARY("VFABS")},
    {"47 06 0102 0304", UNARY("VFNEG")},
    {"48 06 0102 0304", UNARY("VFSQRT")},
    {"49 06 0102 0304 0506 00 00 1f07", TERNARY("VFMADD")},
    {"4a 06 0102 0304 0506 00 00 1f07", TERNARY("VFMSUB")},
    {"4b 06 0102 0304 0506 00 00 1f07", TERNARY("VFNMADD")},
    {"4c 06 0102 0304 0506 00 00 1f07", TERNARY("VFNMSUB")},

    {"50 06 0102 0304 0506", BINARY("VCMPEQ")},
    {"51 06 0102 0304 0506", BINARY("VCMPNE")},
    {"52 06 0102 0304 0506", BINARY("VCMPLT")},
    {"53 06 0102 0304 0506", BINARY("VCMPLE")},
    {"54 06 0102 0304 0506", BINARY("VUCMPLT")},
    {"55 06 0102 0304 0506", BINARY("VUCMPLE")},
    {"56 06 0102 0304 0506", BINARY("VFCMPEQ")},
    {"57 06 0102 0304 0506", BINARY("VFCMPNE")},
    {"58 06 0102 0304 0506", BINARY("VFCMPLT")},
    {"59 06 0102 0304 0506", BINARY("VFCMPLE")},
    {"5a 06 0102 0304 0506", BINARY("VFCMPUNORD")},

    {"60 06 0102 0304", UNARY("VCVTIF")},
    {"61 06 0102 0304", UNARY("VCVTUF")},
    {"62 06 0102 0304", UNARY("VCVTFI")},
    {"63 06 0102 0304", UNARY("VCVTFU")},
    {"64 06 0102 0304", UNARY("VRNDFI")},
    {"65 16 0102 0304", WIDEN("VSEXT")},
    {"66 16 0102 0304", WIDEN("VZEXT")},
    {"67 16 0102 0304", WIDEN("VFEXT")},
    {"68 16 0102 0304", WIDEN("VWCVTIF")},
    {"69 16 0102 0304", WIDEN("VWCVTFI")},
    {"6a 16 0102 0304", NARROW("VTRUNC")},
    {"6b 16 0102 0304", NARROW("VFTRUNC")},
    {"6c 16 0102 0304", NARROW("VNCVTIF")},
    {"6d 16 0102 0304", NARROW("VNCVTFI")},

    {"70 06 0102 0304", UNARY("VHADD")},
    {"71 06 0102 0304", UNARY("VHMUL")},
    {"72 06 0102 0304", UNARY("VHMIN")},
    {"73 06 0102 0304", UNARY("VHMAX")},
    {"74 06 0102 0304", UNARY("VHUMIN")},
    {"75 06 0102 0304", UNARY("VHUMAX")},
    {"76 06 0102 0304", UNARY("VHAND")},
    {"77 06 0102 0304", UNARY("VHOR")},
    {"78 06 0102 0304", UNARY("VHXOR")},
    {"79 06 0102 0304", UNARY("VHFADD")},
    {"7a 06 0102 0304", UNARY("VHFMUL")},
    {"7b 06 0102 0304", UNARY("VHFMIN")},
    {"7c 06 0102 0304", UNARY("VHFMAX")},
};
// clang-format on

enum { WORD_BYTES = 20 };

static const struct pim_opcode *check_row(const struct pim_isa *rvu, const struct row *row)
{
    uint8_t expected[WORD_BYTES] = {0}, word[WORD_BYTES], *byte = expected;
    for (const char *at = row->bytes; *at; at += 2) {
        at += *at == ' ';
        *byte++ = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
    }

    struct pim_insn insn;
    struct pim_error error = {0};
    char text[256];
    ck_assert_msg(pim_parse(rvu, row->text, strlen(row->text), PIM_SYNTAX_INTEL, &insn, text,
                            sizeof text, &error) &&
                      pim_encode(&insn, word, &error),
                  "%s: %s", row->text, error.message);
    ck_assert_msg(memcmp(word, expected, WORD_BYTES) == 0, "%s is not %s", row->text, row->bytes);
    ck_assert(pim_decode(rvu, expected, WORD_BYTES, &insn));
    pim_print(&insn, PIM_SYNTAX_INTEL, text, sizeof text);
    ck_assert_str_eq(text, row->text);
    return insn.opcode;
}

START_TEST(every_entry_has_its_bytes)
{
    const struct pim_isa *rvu = pim_builtin_isas[0];
    const struct pim_opcode *covered[COUNT_OF(rows)];
    ck_assert_uint_eq(rvu->word_bytes, WORD_BYTES);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        covered[i] = check_row(rvu, &rows[i]);
    for (size_t i = 0; i < rvu->opcode_count; i++) {
        size_t row = 0;
        while (row < COUNT_OF(rows) && covered[row] != &rvu->opcodes[i])
            row++;
        ck_assert_msg(row < COUNT_OF(rows), "%s, at line %u, has no row", rvu->opcodes[i].name,
                      rvu->opcodes[i].line);
    }
}
END_TEST

/* The tag is in every object file. It is the 32-bit FNV-1a hash of "rvu". */
START_TEST(the_tag_stays)
{
    ck_assert_uint_eq(pim_builtin_isas[0]->tag, 0x41d42ec4);
}
END_TEST

Suite *unit_suite(void)
{
    Suite *suite = suite_create("encodings");
    TCase *cases = tcase_create("rvu");
    tcase_add_test(cases, every_entry_has_its_bytes);
    tcase_add_test(cases, the_tag_stays);
    suite_add_tcase(suite, cases);
    return suite;
}
