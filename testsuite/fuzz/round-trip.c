/* A bundle stands for an instruction too, as a bundle of one. */

#include "config.h"

#include "testsuite/fuzz/round-trip.h"

#include <pim/bundle.h>
#include <string.h>

static bool is_launched(const struct pim_isa *isa)
{
    return isa->model == PIM_LAUNCHED;
}

/* Exact sizes, and no NUL after the text, let a sanitizer see one byte too many. */
static bool parse(const struct fuzz *fuzz, const struct pim_isa *isa, const char *text,
                  size_t length, enum pim_syntax syntax, struct pim_bundle *bundle,
                  struct pim_error *error)
{
    const size_t room = 2 * length + 32;
    char *scratch = ARENA_NEW(fuzz->arena, char, room);
    text = memcpy(ARENA_NEW(fuzz->arena, char, length), text, length);
    bundle->isa = isa;
    *error = (struct pim_error){0};
    if (is_launched(isa)
            ? pim_bundle_parse(isa, text, length, bundle, scratch, room, error)
            : pim_parse(isa, text, length, syntax, bundle->atoms, scratch, room, error))
        return true;
    REQUIRE(error->message[0] && error->column <= length, "a refusal has no place or no cause");
    return false;
}

static const char *print(const struct fuzz *fuzz, const struct pim_bundle *bundle,
                         enum pim_syntax syntax)
{
    const bool launched = is_launched(bundle->isa);
    const size_t length =
        launched ? pim_bundle_print(bundle, NULL, 0) : pim_print(bundle->atoms, syntax, NULL, 0);
    char *text = ARENA_NEW(fuzz->arena, char, length + 1);
    if (launched)
        pim_bundle_print(bundle, text, length + 1);
    else
        pim_print(bundle->atoms, syntax, text, length + 1);
    REQUIRE(strlen(text) == length, "'%s' is not %zu bytes long", text, length);
    return text;
}

/* Text cannot put an atom in another owner's slot, nor leave a gap among slots that have none. */
static bool has_spelling(const struct pim_bundle *bundle)
{
    const struct pim_isa *isa = bundle->isa;
    for (size_t i = 0; i < isa->slot_count; i++) {
        const int owner = pim_atom_owner(&bundle->atoms[i]);
        if (isa->slots[i].owner_name && owner != PIM_NO_OWNER && owner != isa->slots[i].owner)
            return false;
    }
    return true;
}

bool round_trip_word(const struct fuzz *fuzz, const struct pim_isa *isa, const uint8_t *word)
{
    struct pim_bundle bundle, read;
    if (!pim_bundle_decode(isa, word, isa->word_bytes, &bundle))
        return false;
    uint8_t *again = ARENA_NEW(fuzz->arena, uint8_t, isa->word_bytes);
    const enum pim_syntax last = is_launched(isa) ? PIM_SYNTAX_INTEL : PIM_SYNTAX_ATT;
    for (enum pim_syntax syntax = PIM_SYNTAX_INTEL; syntax <= last; syntax++) {
        const char *text = print(fuzz, &bundle, syntax);
        struct pim_error error;
        if (!has_spelling(&bundle))
            break;
        REQUIRE(parse(fuzz, isa, text, strlen(text), syntax, &read, &error) &&
                    pim_bundle_encode(&read, again, &error),
                "'%s' is printed but not read: %s", text, error.message);
        REQUIRE(memcmp(word, again, isa->word_bytes) == 0, "'%s' gives other bits", text);
    }
    return true;
}

bool round_trip_text(const struct fuzz *fuzz, const struct pim_isa *isa, const char *text,
                     size_t length)
{
    bool is_accepted = false;
    const enum pim_syntax last = is_launched(isa) ? PIM_SYNTAX_INTEL : PIM_SYNTAX_ATT;
    for (enum pim_syntax syntax = PIM_SYNTAX_INTEL; syntax <= last; syntax++) {
        struct pim_bundle bundle;
        struct pim_error error;
        if (!parse(fuzz, isa, text, length, syntax, &bundle, &error))
            continue;
        is_accepted = true;
        const char *printed = print(fuzz, &bundle, syntax);
        uint8_t *word = ARENA_NEW(fuzz->arena, uint8_t, isa->word_bytes);
        REQUIRE(!pim_bundle_encode(&bundle, word, &error) || round_trip_word(fuzz, isa, word),
                "'%s' is encoded but not decoded", printed);
    }
    return is_accepted;
}
