/* Writes each probe as text for its hook. Like an issue site it is mostly data, which no
   syntax changes; its first byte is an instruction, which gives it a line number. */

#include "config.h"

#include "libasm/profile.h"

#include "libasm/cfi.h"
#include "libasm/profile/profiler.h"
#include "libisa/fat.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#define DESCRIPTIONS_LABEL LABEL_PREFIX "d"

/* They go beside a probe, where "?" finds the group of the host's section. */
static void put_descriptions(struct text *text, size_t section, const struct text *descriptions)
{
    text_printf(text,
                ".pushsection " FAT_PROBE_SECTION SECTION_SUFFIX "%zu,\"aw?\",@progbits;"
                ".balign 8;" DESCRIPTIONS_LABEL "%zu:.quad ",
                section, section);
    for (size_t at = 0; at < descriptions->length; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, descriptions->bytes + at, sizeof word);
        text_printf(text, "%s%#" PRIx64, at ? "," : "", word);
    }
    text_puts(text, ";.popsection;");
}

/* The stack pointer is low only while the call is the next instruction. The entry's own
   rule undoes that, so the rule goes back in mid-call, where an unwinder looks for it. */
static void put_probe(struct text *text, size_t section, size_t description, bool follows_rsp)
{
    text_puts(text, "rex64;.long 0x8024648d;");
    if (follows_rsp)
        text_printf(text, ".cfi_adjust_cfa_offset %d;", FAT_RED_ZONE_BYTES);
    text_puts(text, ".byte 0xff;");
    if (follows_rsp)
        text_printf(text, ".cfi_adjust_cfa_offset -%d;", FAT_RED_ZONE_BYTES);
    text_printf(text,
                ".byte 0x15;.long " FAT_PROBE_SYMBOL "@GOTPCREL-4;"
                ".byte 15,31,129;.long " DESCRIPTIONS_LABEL "%zu+%zu-.;",
                section, description);
}

/* Then the frame's rule cannot be read off the main file. */
static bool hides_cfi(const struct job *job)
{
    VECTOR_EACH(unit, &job->units) {
        VECTOR_EACH(statement, &(*unit)->source.statements)
            if (!job_replaces_in_place((struct position){*unit, statement}) &&
                strncasecmp((*unit)->source.file.bytes + statement->start, ".cfi_", 5) == 0)
                return true;
    }
    return false;
}

static void fill_hooks(struct surveyor *surveyor)
{
    struct arena *arena = surveyor->job.arena;
    const struct survey *survey = surveyor->survey;
    const bool *follows_rsp = hides_cfi(&surveyor->job) ? NULL : cfi_follows_rsp(arena, survey);
    struct mentions mentions;
    mentions_find(surveyor, &mentions);
    for (size_t i = 0; i < survey->sections.count; i++) {
        if (!survey->sections.items[i].insns.count)
            continue;
        struct section_probes found;
        blocks_cut(arena, &survey->sections.items[i], places_find(surveyor, &mentions, i), &found);
        VECTOR_EACH(probe, &found.probes) {
            struct text *text = &probe->hook->text;
            if (probe == found.probes.items)
                put_descriptions(text, i, &found.descriptions);
            put_probe(text, i, probe->description, follows_rsp && follows_rsp[probe->statement]);
        }
    }
}

bool profile_files(struct arena *arena, const struct assemble_options *options,
                   const string_list *paths, struct assembly *assembly, struct diagnostics *diag)
{
    struct job job = {.arena = arena, .options = options, .diag = diag, .has_hooks = true};
    *assembly = (struct assembly){0};
    if (!job_add_paths(&job, paths))
        return false;
    if (job.device)
        return device_assemble(&job, assembly);
    job.needs_copy = true;

    /* Whatever the survey warns of, the second assembly will too. */
    struct diagnostics early = {.tool = diag->tool, .text.arena = arena};
    struct survey survey;
    struct surveyor surveyor = {.job = job, .survey = &survey};
    surveyor.job.diag = &early;
    if (!surveyor_run(&surveyor)) {
        text_puts(&diag->text, text_string(&early.text));
        diag->errors += early.errors;
        return false;
    }
    surveyor.job.diag = diag;
    fill_hooks(&surveyor);
    hooks_adopt(&job, &surveyor.hooks);
    struct object object;
    return job_assemble(&job, assembly, &object);
}
