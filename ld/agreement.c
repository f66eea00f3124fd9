/* Files must agree on the format's version, and for each ISA on the width of a
   VPU. A table only gains encodings, so two revisions of an ISA agree if the
   table known here is at least as new as both, and so vouches for both. */

#include "config.h"

#include "ld/agreement.h"

#include <inttypes.h>
#include <sys/param.h>

struct claim {
    const char *file;
    const struct isa_note *note;
};

typedef VECTOR(struct claim) claim_list;

static bool check_formats(const claim_list *claims, struct diagnostics *diag)
{
    const struct claim *known = NULL;
    VECTOR_EACH(claim, claims)
        if (!known && claim->note->fields.format_version == FAT_FORMAT_VERSION)
            known = claim;
    bool ok = true;
    VECTOR_EACH(claim, claims) {
        const uint32_t version = claim->note->fields.format_version;
        if (version == FAT_FORMAT_VERSION)
            continue;
        if (known)
            ok = diag_error(diag, "'%s' is in PIM format version %" PRIu32 ", but '%s' is in %d",
                            claim->file, version, known->file, FAT_FORMAT_VERSION);
        else
            ok = diag_error(diag,
                            "'%s' is in PIM format version %" PRIu32 ", but this release reads %d",
                            claim->file, version, FAT_FORMAT_VERSION);
    }
    return ok;
}

static bool check_pair(const struct claim *first, const struct claim *other,
                       const struct target *target, struct diagnostics *diag)
{
    const struct fat_note *a = &first->note->fields, *b = &other->note->fields;
    const struct pim_isa *table = target_isa_by_name(target, first->note->isa);
    if (a->revision != b->revision && (!table || table->revision < MAX(a->revision, b->revision)))
        return diag_error(diag,
                          "'%s' uses revision %" PRIu32 " of %s, but '%s' uses revision %" PRIu32
                          "; give the newer description with --isa",
                          other->file, b->revision, first->note->isa, first->file, a->revision);
    if (a->vpu_bytes != b->vpu_bytes)
        return diag_error(diag,
                          "'%s' assumes %" PRIu32 "-byte VPUs for %s, but '%s' assumes %" PRIu32
                          "-byte ones",
                          other->file, b->vpu_bytes, first->note->isa, first->file, a->vpu_bytes);
    return true;
}

/* The default machine is no demand, since the objects may have been made for any. */
static bool check_machine(const struct claim *claim, const struct target *target,
                          struct diagnostics *diag)
{
    const uint32_t bytes = claim->note->fields.vpu_bytes;
    if ((!target->machine_name && !target->settings.count) || !bytes ||
        bytes == target->machine.vpu.bytes)
        return true;
    return diag_error(diag, "'%s' assumes %" PRIu32 "-byte VPUs, but the machine's have %" PRIu32,
                      claim->file, bytes, target->machine.vpu.bytes);
}

bool agreement_check(struct arena *arena, const input_list *inputs, const struct target *target,
                     struct diagnostics *diag)
{
    claim_list claims = {0};
    VECTOR_EACH(input, inputs)
        VECTOR_EACH(note, &input->notes)
            VECTOR_PUSH(arena, &claims, (struct claim){input->name, note});
    if (!check_formats(&claims, diag))
        return false;

    bool ok = true;
    VECTOR_EACH(claim, &claims) {
        const struct claim *first = claims.items;
        while (strcmp(first->note->isa, claim->note->isa) != 0)
            first++;
        ok &= first == claim ? check_machine(claim, target, diag)
                             : check_pair(first, claim, target, diag);
    }
    return ok;
}

isa_notes agreement_merge(struct arena *arena, const isa_notes *notes)
{
    isa_notes merged = {0};
    VECTOR_EACH(note, notes) {
        struct isa_note *same = NULL;
        VECTOR_EACH(kept, &merged)
            if (strcmp(kept->isa, note->isa) == 0)
                same = kept;
        if (same)
            same->fields.revision = MAX(same->fields.revision, note->fields.revision);
        else
            VECTOR_PUSH(arena, &merged, *note);
    }
    return merged;
}
