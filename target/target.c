/* A NAME|FILE is first looked for among the built-in names, so ./NAME is the way
   to a file that has one. Settings apply after the machine, wherever they stand. */

#include "config.h"

#include "target/target.h"

#include "libisa/mnemonic.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void list_isas(void)
{
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        printf("%-10s %s, revision %u%s\n", (*isa)->name, (*isa)->title, (*isa)->revision,
               isa == pim_builtin_isas ? " (default)" : "");
}

static void list_machines(void)
{
    for (const struct pim_machine_text *each = pim_builtin_machines; each->name; each++) {
        struct pim_machine machine;
        pim_machine_default(&machine);
        pim_machine_apply(&machine, each->text, strlen(each->text), NULL);
        printf("%-10s %u vaults, each with %u registers of %u bytes%s\n", each->name,
               machine.vaults, machine.vpu.registers, machine.vpu.bytes,
               each == pim_builtin_machines ? " (default)" : "");
    }
}

static void list_settings(void)
{
    fputs(pim_builtin_machines[0].text, stdout);
}

bool target_option(struct target *target, struct cli *cli, int id)
{
    void (*list)(void) = NULL;
    switch (id) {
    case TARGET_OPTION_ISA:
        VECTOR_PUSH(&cli->arena, &target->isa_names, cli->value);
        list = list_isas;
        break;
    case TARGET_OPTION_MACHINE:
        target->machine_name = cli->value;
        list = list_machines;
        break;
    case TARGET_OPTION_SET:
        VECTOR_PUSH(&cli->arena, &target->settings, cli->value);
        list = list_settings;
        break;
    default:
        return false;
    }
    if (strcmp(cli->value, "help") == 0) {
        list();
        exit(cli_finish(cli));
    }
    return true;
}

/* A file can also describe what is built into a later release, whose tag is its name's hash. */
static bool has_tag(const struct pim_isa *isa, uint32_t tag)
{
    return isa->tag == tag ||
           pim_hash((struct span){isa->name, isa->name + strlen(isa->name)}) == tag;
}

const struct pim_isa *target_isa_by_tag(const struct target *target, uint32_t tag)
{
    for (size_t i = 0; i < target->isas.count; i++)
        if (has_tag(target->isas.items[i], tag))
            return target->isas.items[i];
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        if ((*isa)->tag == tag)
            return *isa;
    return NULL;
}

static const struct pim_isa *builtin_isa(const char *name)
{
    for (const struct pim_isa *const *isa = pim_builtin_isas; *isa; isa++)
        if (strcmp((*isa)->name, name) == 0)
            return *isa;
    return NULL;
}

const struct pim_isa *target_isa_by_name(const struct target *target, const char *name)
{
    for (size_t i = 0; i < target->isas.count; i++)
        if (strcmp(target->isas.items[i]->name, name) == 0)
            return target->isas.items[i];
    return builtin_isa(name);
}

const struct description *target_description(const struct target *target, const struct pim_isa *isa)
{
    VECTOR_EACH(description, &target->descriptions)
        if ((*description)->isa == isa)
            return *description;
    return NULL;
}

const struct pim_isa *target_encoding_isa(const struct target *target, const struct pim_insn *insn)
{
    const struct description *description = target_description(target, insn->isa);
    return description && !description_owns(description, insn->opcode)
               ? builtin_isa(description->base)
               : insn->isa;
}

/* Reads the file that an option names, now that no built-in name matched. */
static bool read_named(struct arena *arena, const char *option, const char *what,
                       const struct suggestion *name, struct file *file, struct diagnostics *diag)
{
    if (strpbrk(name->word, "./") || strcmp(name->word, "-") == 0 || access(name->word, F_OK) == 0)
        return file_read_text(arena, name->word, file, diag);
    return diag_error(diag, "unknown %s '%s'%s", what, name->word,
                      name->best[0] ? suggestion_advice(arena, name)
                                    : arena_printf(arena, "; %s=help lists them", option));
}

static bool add_isa(struct target *target, struct arena *arena, const char *name,
                    struct diagnostics *diag)
{
    const struct pim_isa *isa = builtin_isa(name);
    if (!isa) {
        struct suggestion suggestion = {.word = name};
        struct file file;
        for (const struct pim_isa *const *each = pim_builtin_isas; *each; each++)
            suggestion_offer(&suggestion, (*each)->name);
        if (!read_named(arena, "--isa", "instruction set", &suggestion, &file, diag))
            return false;
        const struct description *description = description_read(arena, &file, diag);
        if (!description)
            return false;
        VECTOR_PUSH(arena, &target->descriptions, description);
        isa = description->isa;
    }
    VECTOR_EACH(other, &target->isas)
        if (strcmp((*other)->name, isa->name) == 0)
            return diag_error(diag, "--isa=%s: an instruction set named '%s' is already chosen",
                              name, (*other)->name);
    VECTOR_PUSH(arena, &target->isas, isa);
    return true;
}

/* Else the base would bring back what its extension removes. */
static void replace_base(struct target *target, const struct description *extension)
{
    size_t kept = 0;
    bool is_placed = false;
    VECTOR_EACH(isa, &target->isas) {
        const bool is_either = *isa == extension->isa || *isa == builtin_isa(extension->base);
        if (!is_either || !is_placed)
            target->isas.items[kept++] = is_either ? extension->isa : *isa;
        is_placed |= is_either;
    }
    target->isas.count = kept;
}

static bool is_repeat(const string_list *names, const char **name)
{
    for (const char **earlier = names->items; earlier < name; earlier++)
        if (strcmp(*earlier, *name) == 0)
            return true;
    return false;
}

static void offer(const char *key, void *suggestion)
{
    suggestion_offer(suggestion, key);
}

static bool has_unit(const struct pim_isa *isa, const char *unit)
{
    for (size_t i = 0; i < isa->opcode_count; i++)
        if (strcmp(isa->opcodes[i].unit, unit) == 0)
            return true;
    return false;
}

/* libisa takes any latency. Here, a new one must be for a unit of a user's description. */
static bool check_new_unit(const struct target *target, const struct pim_machine *before,
                           struct pim_error *error)
{
    if (target->machine.unit_count == before->unit_count)
        return true;
    const char *unit = target->machine.units[before->unit_count].name;
    for (size_t i = 0; i < target->isas.count; i++)
        if (target->isas.items[i] != builtin_isa(target->isas.items[i]->name) &&
            has_unit(target->isas.items[i], unit))
            return true;
    VECTOR_EACH(description, &target->recorded)
        if (has_unit((*description)->own, unit))
            return true;
    snprintf(error->message, sizeof error->message, "unknown machine parameter 'latency.%s'", unit);
    return false;
}

/* Applies one line of a machine file, or one --set. */
static bool apply_line(struct target *target, struct arena *arena, const char *line,
                       struct place place, struct diagnostics *diag)
{
    const struct pim_machine before = target->machine;
    const char *key = line + strspn(line, " \t");
    struct pim_error error = {.column = (uint32_t)(key - line)};
    if (pim_machine_apply(&target->machine, line, strlen(line), &error) &&
        check_new_unit(target, &before, &error))
        return true;
    target->machine = before;
    struct suggestion suggestion = {.word = arena_strndup(arena, key, strcspn(key, " \t=#"))};
    pim_machine_each_key(&before, offer, &suggestion);
    place.column = error.column + 1;
    return diag_error_at(diag, place, "%s%s%s", place.file ? "" : "--set: ", error.message,
                         suggestion_advice(arena, &suggestion));
}

static bool apply_file(struct target *target, struct arena *arena, const struct file *file,
                       struct diagnostics *diag)
{
    for (size_t i = 0; i < file->length; i++) {
        const unsigned char c = (unsigned char)file->bytes[i];
        if (iscntrl(c) && !isspace(c))
            return diag_error_at(diag, file_place(file, i), "stray byte 0x%02x", c);
    }
    bool ok = true;
    struct place place = {file->name, 1, 0, file->bytes};
    for (; *place.line_text; place.line++) {
        const size_t length = strcspn(place.line_text, "\n");
        ok &= apply_line(target, arena, arena_strndup(arena, place.line_text, length), place, diag);
        place.line_text += length + 1;
    }
    return ok;
}

/* A file that states no name goes by its own, so no report passes it off as the default. */
static void name_after_file(struct pim_machine *machine, const char *path)
{
    const char *name = base_name(path);
    const size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz_-"
                                       "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789");
    strncpy(machine->name, "custom", sizeof machine->name);
    if (length)
        snprintf(machine->name, sizeof machine->name, "%.*s", (int)length, name);
}

static bool load_machine(struct target *target, struct arena *arena, struct diagnostics *diag)
{
    struct suggestion suggestion = {.word = target->machine_name};
    for (const struct pim_machine_text *each = pim_builtin_machines; each->name; each++) {
        if (strcmp(each->name, target->machine_name) == 0)
            return pim_machine_apply(&target->machine, each->text, strlen(each->text), NULL) ||
                   diag_error(diag, "the built-in machine '%s' is faulty", each->name);
        suggestion_offer(&suggestion, each->name);
    }
    struct file file;
    if (!read_named(arena, "--machine", "machine", &suggestion, &file, diag))
        return false;
    name_after_file(&target->machine, file.name);
    return apply_file(target, arena, &file, diag);
}

bool target_resolve(struct target *target, struct arena *arena, struct diagnostics *diag)
{
    bool ok = true;
    target->isas.count = target->descriptions.count = 0;
    VECTOR_EACH(name, &target->isa_names)
        ok &= is_repeat(&target->isa_names, name) || add_isa(target, arena, *name, diag);
    VECTOR_EACH(description, &target->descriptions)
        if (ok && (*description)->base)
            replace_base(target, *description);
    if (!target->isas.count)
        VECTOR_PUSH(arena, &target->isas, pim_builtin_isas[0]);

    pim_machine_default(&target->machine);
    if (target->machine_name)
        ok &= load_machine(target, arena, diag);
    VECTOR_EACH(setting, &target->settings)
        ok &= **setting ? apply_line(target, arena, *setting, (struct place){0}, diag)
                        : diag_error(diag, "--set: expected KEY=VALUE");
    struct pim_error error;
    return ok &&
           (pim_machine_check(&target->machine, &error) || diag_error(diag, "%s", error.message));
}
