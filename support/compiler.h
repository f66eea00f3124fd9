/* What pim-ld and pim-cc both know about the system's compiler. */

#ifndef SUPPORT_COMPILER_H
#define SUPPORT_COMPILER_H

#include "support/text.h"

#define COMPILER_VARIABLE "PIM_CC"

/* Appends the command that it names, or else cc. */
void compiler_add_command(struct arena *arena, string_list *arguments);

/* Is the next argument this option's value? Not for the options that only concern linking. */
bool compiler_option_takes_value(const char *option);

#endif
