/* Puts the findings into words. The program can write over the channel, so nothing in it is
   trusted. */

#include "config.h"

#include "sim/findings.h"

#include "sim/paths.h"

#include <inttypes.h>
#include <string.h>
#include <sys/param.h>

static const struct cause {
    const char *key, *of_one, *of_many;
} causes[FINDING_CAUSE_COUNT] = {
    [FINDING_UNWRITTEN] = {"never_written", "is read, but was never written",
                           "are read, but were never written"},
    [FINDING_PARTLY_WRITTEN] = {"partly_written", "is read, but part of it was never written",
                                "are read, but part of each was never written"},
    [FINDING_DEAD] = {"dead", "is read, but was never written since a call or a return",
                      "are read, but were never written since a call or a return"}};

/* Each process numbers the files for itself. */
static bool is_same_file(const struct run *run, size_t site, size_t other)
{
    return strncmp(run->channel->images[site_entry(run, site)->image % CHANNEL_MAX_IMAGES],
                   run->channel->images[site_entry(run, other)->image % CHANNEL_MAX_IMAGES],
                   PATH_MAX) == 0;
}

static bool is_across_call(struct run *run, size_t from, size_t to)
{
    struct object *object = site_object(run, from);
    const uint64_t goal = is_same_file(run, from, to) ? site_entry(run, to)->address : 0;
    return object && !has_direct_path(object, site_entry(run, from)->address, goal);
}

void answer_questions(struct run *run)
{
    struct channel_check *check = &run->channel->check;
    const uint64_t asked = check->question_count, count = MIN(asked, CHANNEL_MAX_QUESTIONS);
    for (uint64_t i = run->answered; i < count; i++) {
        struct channel_question *question = &check->questions[i];
        if (question->state == QUESTION_ASKED)
            question->state = is_across_call(run, question->from, question->to)
                                  ? QUESTION_ACROSS_CALL
                                  : QUESTION_DIRECT;
        run->answered += i == run->answered && question->state > QUESTION_ASKED;
    }
}

static struct finding read_finding(struct run *run, const struct channel_finding *raw)
{
    const struct cause *cause = &causes[raw->cause % FINDING_CAUSE_COUNT];
    struct finding finding = {site_place(run, raw->site),
                              raw->cause == FINDING_DEAD ? site_place(run, raw->writer) : NULL,
                              cause->key};
    struct text text = {.arena = run->arena};
    const size_t count = MIN(raw->register_count, FINDING_MAX_REGISTERS);
    for (size_t i = 0; i < count; i++) {
        const char *name =
            arena_printf(run->arena, "%.*s", (int)sizeof *raw->registers, raw->registers[i]);
        VECTOR_PUSH(run->arena, &finding.registers, name);
        text_printf(&text, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " and ", name);
    }
    text_printf(&text, " %s", count > 1 ? cause->of_many : cause->of_one);
    finding.message = text_string(&text);
    return finding;
}

/* Processes repeat a place, and so do macros and inlined functions. */
static bool is_new(struct run *run, struct map *seen, size_t site)
{
    const struct site_place *place = site_place(run, site);
    const char *key = arena_printf(
        run->arena, "%s:%" PRIu32 ":%" PRIx64 ":%s", place->source.file, place->source.line,
        place->source.line ? 0 : site_entry(run, site)->address, place->instruction);
    void **slot = map_slot(seen, key, strlen(key));
    const bool is_first = !*slot;
    *slot = seen;
    return is_first;
}

static void explain(struct run *run, const struct finding *finding,
                    const struct channel_finding *raw)
{
    const struct site_place *place = finding->place, *writer = finding->writer;
    const char *lane = site_entry(run, raw->site)->is_launched
                           ? arena_printf(run->arena, ", on lane %u", raw->lane)
                           : "";
    diag_report(run->diag, SEVERITY_WARNING, place->source, "%s\n    in %s%s: %s", finding->message,
                place->function, lane, place->instruction);
    if (writer)
        diag_report(run->diag, SEVERITY_NOTE, writer->source, "%s was last written here, in %s",
                    finding->registers.items[0], writer->function);
}

const finding_list *explain_findings(struct run *run)
{
    const struct channel_check *check = &run->channel->check;
    const uint64_t count = check->finding_count;
    finding_list *findings = ARENA_NEW(run->arena, finding_list, 1);
    struct map seen = {.arena = run->arena};
    for (size_t i = 0; i < MIN(count, CHANNEL_MAX_FINDINGS); i++) {
        const struct channel_finding raw = check->findings[i];
        if (!raw.register_count || !is_new(run, &seen, raw.site))
            continue;
        const struct finding finding = read_finding(run, &raw);
        VECTOR_PUSH(run->arena, findings, finding);
        explain(run, &finding, &raw);
    }
    if (count > CHANNEL_MAX_FINDINGS || check->question_count > CHANNEL_MAX_QUESTIONS)
        diag_report(run->diag, SEVERITY_WARNING, (struct place){0},
                    "--check ran out of room, so it may have missed some reads");
    const unsigned processes = run->channel->processes;
    if (processes > check->processes)
        diag_report(run->diag, SEVERITY_WARNING, (struct place){0},
                    "--check missed the code that ran on the libpimsim of release 0.1; "
                    "link the program again");
    return findings;
}
