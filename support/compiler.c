/* The compiler's name, and which of gcc's and clang's options swallow an argument. */

#include "support/compiler.h"

#include "support/process.h"

#include <string.h>

void compiler_add_command(struct arena *arena, string_list *arguments)
{
    process_add_command(arena, arguments, COMPILER_VARIABLE, "cc");
}

bool compiler_option_takes_value(const char *option)
{
    return !strchr(option, '=') &&
           is_word_of(
               "-A -B -D -I -MF -MJ -MQ -MT -U -Xassembler -Xclang -Xpreprocessor -aux-info "
               "-dumpbase -dumpbase-ext -dumpdir -idirafter -imacros -imultilib -include "
               "-include-pch -iprefix -iquote -isysroot -isystem -iwithprefix "
               "-iwithprefixbefore -mllvm -resource-dir -specs -target -wrapper --config "
               "--define-macro --imacros --include --include-directory --param --specs --std "
               "--sysroot --undefine-macro",
               option);
}
