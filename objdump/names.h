/* Writing numbers, symbols and addresses as GNU objdump does. */

#ifndef OBJDUMP_NAMES_H
#define OBJDUMP_NAMES_H

#include "libobj/symbols.h"
#include "objdump/options.h"

enum { MAX_HEX_DIGITS = 16 };

/* Appends VALUE in hexadecimal, filled with PAD to at least WIDTH, at most MAX_HEX_DIGITS. */
void names_hex(struct text *text, uint64_t value, size_t width, char pad);

/* Appends "+0x10" or "-0x10", with at least DIGITS; nothing if OFFSET is 0. */
void names_offset(struct text *text, uint64_t offset, bool is_negative, size_t digits);

/* How many digits a whole address of this object has. */
size_t names_address_digits(const struct object *object);

/* NAME with each control character written like ^A, since a terminal would obey it. */
const char *names_printable(struct arena *arena, const char *name);

/* NAME, decoded if -C asks for that. */
const char *names_demangled(struct object *object, const struct options *options, const char *name);

/* Appends a relocation's symbol and its addend, the latter with at least DIGITS. */
void names_relocation_value(struct text *text, struct object *object, const struct options *options,
                            const arelent *relocation, size_t digits);

/* The symbol by which code in SECTION would name ADDRESS, or NULL. With
   ONLY_SECTION, it is one of that section's. */
asymbol *names_symbol_for(struct object *object, asection *section, uint64_t address,
                          bool only_section);

/* Appends " <SYMBOL+0x10>" for ADDRESS; SECTION stands in if SYMBOL is NULL. */
void names_place(struct text *text, struct object *object, const struct options *options,
                 const asection *section, asymbol *symbol, uint64_t address);

#endif
