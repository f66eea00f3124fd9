/* How another simulator uses libisa: decode an instruction, and ask the tables what it
   reads, writes and costs. This is both C and C++.

       cc decode.c $(pkg-config --cflags --libs libisa) -o decode
       ./decode 2006000100020003000000000000000000000000 */

#include <pim/isa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool read_word(const char *hex, uint8_t *word, size_t size)
{
    if (strlen(hex) != 2 * size || hex[strspn(hex, "0123456789abcdefABCDEF")])
        return false;
    for (size_t i = 0; i < size; i++) {
        const char pair[] = {hex[2 * i], hex[2 * i + 1], '\0'};
        word[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return true;
}

static void describe(const struct pim_insn *insn, const struct pim_machine *machine)
{
    char text[256];
    pim_print(insn, PIM_SYNTAX_INTEL, text, sizeof text);
    puts(text);

    const struct pim_format *format = insn->opcode->format;
    for (size_t i = 0; i < format->operand_count; i++) {
        const struct pim_operand *operand = format->operands[i];
        const struct pim_value *value = &insn->values[i];
        if (value->present && operand->type->kind == PIM_VECTOR)
            printf("  %s %u bytes of register %u, from vault %u\n",
                   operand->writes ? "writes" : "reads", pim_operand_bytes(insn, i),
                   value->vector.index, value->vector.vault);
    }
    for (uint32_t i = 0; i < machine->unit_count; i++)
        if (strcmp(machine->units[i].name, insn->opcode->unit) == 0)
            printf("  latency %u on %s\n", machine->units[i].latency, insn->opcode->unit);
}

int main(int argc, char **argv)
{
    const struct pim_isa *isa = pim_builtin_isas[0];
    struct pim_machine machine;
    pim_machine_default(&machine);
    for (int i = 1; i < argc; i++) {
        uint8_t word[PIM_MAX_WORD_BYTES];
        struct pim_insn insn;
        if (!read_word(argv[i], word, isa->word_bytes) ||
            !pim_decode(isa, word, isa->word_bytes, &insn)) {
            fprintf(stderr, "%s is no instruction of %s\n", argv[i], isa->name);
            return EXIT_FAILURE;
        }
        describe(&insn, &machine);
    }
    return EXIT_SUCCESS;
}
