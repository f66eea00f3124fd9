/* The program's environment. Its size decides where the stack starts, and so how much
   padding an aligned array on the stack gets. To keep that from moving the figures,
   one more variable brings the start of the stack to a round address. */

#include "config.h"

#include "sim/run.h"

#include <elf.h>
#include <string.h>
#include <unistd.h>

#define PADDING_VARIABLE "PIM_SIM_PADDING"

/* Linux ends the stack one page below a round address. Under the strings, it puts 16
   random bytes and the platform's name. */
enum { ROUND_BYTES = 8192, TOP_GAP_BYTES = 4096, FIXED_BYTES = 16 + sizeof "x86_64" };

static size_t string_bytes(const string_list *strings)
{
    size_t bytes = 0;
    VECTOR_EACH(string, strings)
        bytes += strlen(*string) + 1;
    return bytes;
}

/* The program's will be as long as pim-sim's own. */
static size_t auxiliary_vector_bytes(void)
{
    Elf64_auxv_t entries[128];
    FILE *file = fopen("/proc/self/auxv", "re");
    const size_t bytes = file ? fread(entries, 1, sizeof entries, file) : 0;
    if (file)
        fclose(file);
    return bytes;
}

static const char *padding(struct run *run, const string_list *variables)
{
    /* The count of arguments, and two lists that end in NULL, one with the padding in it. */
    const size_t words = 1 + run->command.count + 1 + variables->count + 2;
    const size_t tables = (FIXED_BYTES + words * sizeof(char *) + 15) / 16 * 16;
    const size_t strings = sizeof(char *) + strlen(run->program) + 1 + string_bytes(&run->command) +
                           string_bytes(variables) + sizeof PADDING_VARIABLE "=";
    const size_t used = TOP_GAP_BYTES + strings + tables + auxiliary_vector_bytes();
    return arena_printf(run->arena, PADDING_VARIABLE "=%*s", (int)(-used % ROUND_BYTES), "");
}

char **program_environment(struct run *run, const char *path)
{
    string_list variables = {0};
    for (char **variable = environ; *variable; variable++)
        if (!skip_prefix(*variable, CHANNEL_VARIABLE "=") &&
            !skip_prefix(*variable, PADDING_VARIABLE "="))
            VECTOR_PUSH(run->arena, &variables, *variable);
    VECTOR_PUSH(run->arena, &variables, arena_printf(run->arena, CHANNEL_VARIABLE "=%s", path));
    VECTOR_PUSH(run->arena, &variables, padding(run, &variables));
    VECTOR_PUSH(run->arena, &variables, NULL);
    return (char **)variables.items;
}
