/* Prints the instructions under test for harness.s to include or, given
   --entries, the entries that they cover. */

#include "cases.h"

#include <string.h>

static void print_case(const struct instruction *insn)
{
    fputs("1:\t", stdout);
    print_instruction(stdout, insn);
    puts("\n\tjmp .Lfinish\n\t.data\n\t.quad 1b\n\t.text");
}

static void print_entry(const struct entry *entry)
{
    printf("%s(%s)%s%s\n", entry->name, entry->operands, entry->lanes & DWORD ? " 32" : "",
           entry->lanes & QWORD ? " 64" : "");
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "--entries") == 0) {
        for (size_t i = 0; i < entry_count; i++)
            print_entry(&entries[i]);
    } else {
        each_instruction(print_case);
    }
    return fclose(stdout) != 0;
}
