/* A device object comes back from its file as it went in, and a damaged file is
   either refused or keeps the promises of device_read. */

#include "config.h"

#include "libobj/device.h"
#include "testsuite/unit.h"

#include <string.h>

static struct arena arena;
static struct diagnostics diag;

static void set_up(void)
{
    diag = (struct diagnostics){.tool = "test", .text.arena = &arena};
}

static void tear_down(void)
{
    arena_free(&arena);
}

static struct file sample(size_t fillers)
{
    static const uint8_t bytes[16] = {1, 2, 3};
    struct device_object object = {"sample", 0x1234, "small", 3, "text"};
    for (size_t i = 0; i < fillers; i++)
        VECTOR_PUSH(&arena, &object.sections, {".bss", SHT_NOBITS, SHF_ALLOC, 1, 0, 8});
    struct device_section code = {".text", SHT_PROGBITS, SHF_ALLOC, 8, 0, 16, bytes, "g", true};
    VECTOR_PUSH(&arena, &code.relocations, {8, 7, 3, 2, 0, -5});
    VECTOR_PUSH(&arena, &code.lines, {8, "k.s", 12});
    VECTOR_PUSH(&arena, &object.sections, code);
    VECTOR_PUSH(&arena, &object.symbols,
                {"f", (uint32_t)fillers, 8, 8, STB_WEAK, STT_FUNC, STV_HIDDEN});
    VECTOR_PUSH(&arena, &object.symbols, {"n", DEVICE_ABSOLUTE, 32});
    struct file image;
    ck_assert(device_write(&arena, &object, &image, &diag));
    return image;
}

START_TEST(comes_back)
{
    const size_t fillers = _i ? SHN_LORESERVE : 1;
    const struct file image = sample(fillers);
    struct device_object object;
    ck_assert(device_is_object(image.bytes, image.length));
    ck_assert(device_read(&arena, "x", image.bytes, image.length, &object, &diag));
    ck_assert(object.machine == 0x1234 && object.revision == 3);
    ck_assert_str_eq(object.isa, "small");
    ck_assert_str_eq(object.description, "text");
    ck_assert_uint_eq(object.sections.count, fillers + 1);

    const struct device_section *code = &object.sections.items[fillers];
    ck_assert(code->size == 16 && code->bytes[2] == 3 && code->flags == SHF_ALLOC);
    ck_assert(code->is_comdat && strcmp(code->group, "g") == 0);
    ck_assert(code->lines.count == 1 && code->lines.items->line == 12);
    ck_assert_str_eq(code->lines.items->file, "k.s");
    const struct device_relocation *relocation = code->relocations.items;
    ck_assert(relocation->offset == 8 && relocation->type == 7 && relocation->slot == 3 &&
              relocation->operand == 2 && relocation->addend == -5);
    const struct device_symbol *symbol = &object.symbols.items[relocation->symbol];
    ck_assert_str_eq(symbol->name, "f");
    ck_assert(symbol->section == fillers && symbol->binding == STB_WEAK &&
              symbol->visibility == STV_HIDDEN);
}
END_TEST

static bool is_sound(const struct device_object *object)
{
    bool ok = true;
    VECTOR_EACH(symbol, &object->symbols)
        ok &= symbol->name &&
              (symbol->section < object->sections.count || symbol->section >= DEVICE_COMMON);
    VECTOR_EACH(section, &object->sections) {
        ok &= (section->bytes || section->type == SHT_NOBITS) &&
              __builtin_popcountll(section->alignment) == 1;
        VECTOR_EACH(relocation, &section->relocations)
            ok &= relocation->offset < section->size && relocation->symbol < object->symbols.count;
        VECTOR_EACH(line, &section->lines)
            ok &= line->offset < section->size && line->file;
    }
    return ok;
}

static bool reads(const char *bytes, size_t length)
{
    struct arena own = {0};
    struct diagnostics said = {.tool = "test", .text.arena = &own};
    struct device_object object;
    const bool ok = device_read(&own, "x", bytes, length, &object, &said);
    if (ok ? said.errors || !is_sound(&object) : said.errors != 1)
        ck_abort_msg("unsound: %s", text_string(&said.text));
    arena_free(&own);
    return ok;
}

START_TEST(survives_damage)
{
    const struct file image = sample(1);
    char *copy = memcpy(arena_alloc(&arena, image.length, 1), image.bytes, image.length);
    for (size_t i = 0; i < image.length; i++) {
        ck_assert(!reads(image.bytes, i));
        for (int bit = 0; bit < 8; bit++) {
            copy[i] = (char)(image.bytes[i] ^ 1 << bit);
            reads(copy, image.length);
        }
        copy[i] = image.bytes[i];
    }
}
END_TEST

Suite *unit_suite(void)
{
    TCase *cases = tcase_create("device file");
    tcase_add_checked_fixture(cases, set_up, tear_down);
    tcase_set_timeout(cases, 60);
    tcase_add_loop_test(cases, comes_back, 0, 2);
    tcase_add_test(cases, survives_damage);
    Suite *suite = suite_create("device file");
    suite_add_tcase(suite, cases);
    return suite;
}
