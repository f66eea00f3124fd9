/* Quotes make nearly anything a symbol. The exceptions are the words of Intel
   syntax, which GNU as takes for registers and operators even in quotes. */

#include "config.h"

#include "libobj/spelling.h"

#include "libisa/host.h"

#include <ctype.h>
#include <string.h>

enum { SHORTEST_RESERVED = 2, LONGEST_RESERVED = 7 };

/* Besides the registers that libisa knows. A '#' stands for a number. */
static const char reserved[] =
    " and eq ge gt le lt mod ne not offset or shl shr xor byte word dword fword qword mmword tbyte"
    " oword xmmword ymmword zmmword near far short flat ptr cs ds es fs gs ss st ah bh ch dh axl"
    " bxl cxl dxl eip eiz riz k# mm# cr# db# dr# tr# bnd# tmm# ";

bool spelling_exists(const char *name, enum pim_syntax syntax)
{
    const size_t length = strcspn(name, "@");
    if (syntax != PIM_SYNTAX_INTEL || length < SHORTEST_RESERVED || length > LONGEST_RESERVED)
        return length > 0;
    size_t letters = length;
    while (letters && isdigit((unsigned char)name[letters - 1]))
        letters--;
    char key[LONGEST_RESERVED + sizeof "  "] = " ";
    for (size_t i = 0; i < letters; i++)
        key[1 + i] = (char)tolower((unsigned char)name[i]);
    stpcpy(key + 1 + letters, letters < length ? "# " : " ");
    return !strstr(reserved, key) &&
           pim_host_register((struct span){name, name + length}).class == HOST_NONE;
}

/* Does NAME start as PATTERN does, up to and into its first number? */
static bool starts_like(const char *name, const char *pattern)
{
    if (!pattern)
        return false;
    const size_t length = strcspn(pattern, "{");
    return strncasecmp(name, pattern, length) == 0 && isdigit((unsigned char)name[length]);
}

static bool is_plain(const struct pim_isa *isa, const char *name, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!isalnum((unsigned char)name[i]) && name[i] != '_' && name[i] != '.')
            return false;
    for (size_t i = 0; isa && i < isa->type_count; i++)
        if (starts_like(name, isa->types[i]->spelling) ||
            starts_like(name, isa->types[i]->virtual_spelling))
            return false;
    return !isdigit((unsigned char)name[0]);
}

const char *spelling_of(struct arena *arena, const struct pim_isa *isa, const char *name)
{
    const size_t length = strcspn(name, "@");
    if (is_plain(isa, name, length))
        return name[length] ? arena_strndup(arena, name, length) : name;
    struct text quoted = {.arena = arena};
    text_puts(&quoted, "\"");
    for (size_t i = 0; i < length; i++)
        text_printf(&quoted, "%s%c", strchr("\"\\", name[i]) ? "\\" : "",
                    iscntrl((unsigned char)name[i]) ? '?' : name[i]);
    text_puts(&quoted, "\"");
    return text_string(&quoted);
}
