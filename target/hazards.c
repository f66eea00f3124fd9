/* Finds where a program breaks the pipeline rules. From each word whose results
   outlast it, every path is followed until they have landed. Only the quickest way
   to a word matters, so this is a search for shortest paths, and a short one. */

#include "config.h"

#include "libisa/print.h"
#include "support/text.h"
#include "target/access.h"

#include <inttypes.h>
#include <stdlib.h>

struct node {
    struct repeat repeat;
    enum pim_flow flow;
    size_t flow_slot;
    int64_t elapsed; /* cycles since the start of the producer's word; 0 if not reached */
};

struct checker {
    struct arena *arena;
    const struct pim_machine *machine;
    const struct pipeline_word *words;
    struct node *nodes;
    size_t count;
    VECTOR(size_t) reached, pending;
    hazard_list hazards;
};

/* One write, whose consequences are being followed. */
struct result {
    struct atom_place place;
    struct register_access access;
    uint32_t latency;
};

static const struct pim_insn *atom_at(const struct checker *checker, struct atom_place place)
{
    return &checker->words[place.word].bundle->atoms[place.slot];
}

static size_t slots_of(const struct checker *checker, size_t word)
{
    const struct pim_bundle *bundle = checker->words[word].bundle;
    return bundle ? pim_atom_count(bundle->isa) : 0;
}

static struct register_accesses accesses_at(const struct checker *checker, struct atom_place place)
{
    return accesses_of(atom_at(checker, place), checker->nodes[place.word].repeat.most);
}

static int64_t shortest_duration(const struct node *node)
{
    return node->repeat.least ? node->repeat.least : 1;
}

static const char *name_at(const struct checker *checker, struct atom_place place)
{
    return atom_at(checker, place)->opcode->name;
}

static const char *register_name(const struct checker *checker, struct atom_place place,
                                 size_t operand)
{
    char name[64];
    struct writer writer = writer_into(name, sizeof name);
    pim_write_operand(&writer, atom_at(checker, place), operand, PIM_SYNTAX_INTEL);
    write_end(&writer);
    return arena_strdup(checker->arena, name);
}

static const char *in_cycles(struct arena *arena, int64_t cycles)
{
    return arena_printf(arena, "%" PRId64 " cycle%s", cycles, plural((uint64_t)cycles));
}

/* Rules within one word. */

static bool writes_register(const struct checker *checker, struct atom_place place,
                            const struct register_access *wanted)
{
    const struct register_accesses accesses = accesses_at(checker, place);
    for (size_t i = 0; i < accesses.count; i++)
        if (accesses.items[i].operand->writes && same_register(&accesses.items[i], wanted))
            return true;
    return false;
}

/* The nearest writer above, or failing that the last below, which a loop may bring round. */
static bool find_writer(const struct checker *checker, struct atom_place at,
                        const struct register_access *access, struct atom_place *writer)
{
    for (size_t back = 1; back <= checker->count; back++) {
        writer->word = (at.word + checker->count - back) % checker->count;
        for (writer->slot = 0; writer->slot < slots_of(checker, writer->word); writer->slot++)
            if ((writer->word != at.word || writer->slot != at.slot) &&
                writes_register(checker, *writer, access))
                return true;
    }
    *writer = at;
    return false;
}

static void check_owner(struct checker *checker, struct atom_place at,
                        const struct register_access *access)
{
    const struct pim_slot *slot = &atom_at(checker, at)->isa->slots[at.slot];
    const struct pim_operand *operand = access->operand;
    const int owner = pim_register_owner(operand->type, access->number);
    if (!slot->owner_name || owner == PIM_NO_OWNER || owner == slot->owner || operand->anywhere ||
        !(operand->writes || operand->type->is_private))
        return;
    const char *name = register_name(checker, at, access->position);
    struct hazard hazard = {operand->writes ? HAZARD_FOREIGN_WRITE : HAZARD_FOREIGN_READ, at,
                            .operand = access->position};
    hazard.message = arena_printf(
        checker->arena, "%s runs in %s %u, so it cannot %s %s, a %s register of %s %d",
        name_at(checker, at), slot->owner_name, slot->owner, operand->writes ? "write" : "read",
        name, operand->type->name, slot->owner_name, owner);
    hazard.has_cause = find_writer(checker, at, access, &hazard.cause);
    if (hazard.has_cause)
        hazard.note =
            arena_printf(checker->arena, "%s writes %s here", name_at(checker, hazard.cause), name);
    VECTOR_PUSH(checker->arena, &checker->hazards, hazard);
}

static void check_sole_writer(struct checker *checker, struct atom_place at,
                              const struct register_access *access)
{
    for (struct atom_place other = {at.word, 0}; other.slot <= at.slot; other.slot++) {
        const struct register_accesses accesses = accesses_at(checker, other);
        for (size_t i = 0; i < accesses.count; i++) {
            const struct register_access *first = &accesses.items[i];
            if (!first->operand->writes || !same_register(first, access) ||
                (other.slot == at.slot && first->position >= access->position))
                continue;
            const char *name = register_name(checker, at, access->position);
            VECTOR_PUSH(checker->arena, &checker->hazards,
                        (struct hazard){HAZARD_TWO_WRITERS, at, other, access->position, true, 0,
                                        arena_printf(checker->arena,
                                                     "%s writes %s, which this word already writes",
                                                     name_at(checker, at), name),
                                        arena_printf(checker->arena, "%s writes %s here",
                                                     name_at(checker, other), name)});
            return;
        }
    }
}

/* Rules between words. */

static void reach(struct checker *checker, size_t word, int64_t elapsed)
{
    if (word >= checker->count || !checker->words[word].bundle)
        return;
    struct node *node = &checker->nodes[word];
    if (node->elapsed && node->elapsed <= elapsed)
        return;
    if (!node->elapsed)
        VECTOR_PUSH(checker->arena, &checker->reached, word);
    node->elapsed = elapsed;
    VECTOR_PUSH(checker->arena, &checker->pending, word);
}

static bool has_target(enum pim_flow flow)
{
    return flow == PIM_FLOW_JUMP || flow == PIM_FLOW_BRANCH || flow == PIM_FLOW_CALL;
}

/* The word after a call is reached only by a return, which leaves nothing in flight. */
static void go_on_from(struct checker *checker, size_t word, int64_t elapsed, int64_t horizon)
{
    const struct node *node = &checker->nodes[word];
    elapsed += shortest_duration(node);
    if (elapsed >= horizon)
        return;
    if (node->flow == PIM_FLOW_NEXT || node->flow == PIM_FLOW_BRANCH)
        reach(checker, word + 1, elapsed);
    if (has_target(node->flow))
        reach(checker, checker->words[word].target, elapsed);
}

static void explore(struct checker *checker, size_t start, int64_t horizon)
{
    VECTOR_EACH(word, &checker->reached)
        checker->nodes[*word].elapsed = 0;
    checker->reached.count = checker->pending.count = 0;
    go_on_from(checker, start, 0, horizon);
    for (size_t i = 0; i < checker->pending.count; i++) {
        const size_t word = checker->pending.items[i];
        go_on_from(checker, word, checker->nodes[word].elapsed, horizon);
    }
}

/* A word whose count is in a register is taken to last one cycle. If it gets as far as
   element I it lasts I cycles longer, which makes up for that element's lag. */
static int64_t lag_left(const struct checker *checker, const struct result *result, int64_t lag)
{
    const struct repeat repeat = checker->nodes[result->place.word].repeat;
    return repeat.least != repeat.most && lag > 0 ? 0 : lag;
}

static int64_t cycles_to_land(const struct checker *checker, const struct result *result)
{
    const int64_t lag = result->access.is_stepped ? result->access.last : 0;
    return cycles_before_read(lag_left(checker, result, lag), result->latency);
}

static void report_early(struct checker *checker, const struct result *result, struct hazard hazard,
                         int64_t missing)
{
    struct arena *arena = checker->arena;
    const char *name = register_name(checker, result->place, result->access.position);
    const char *cycles = in_cycles(arena, missing), *user = name_at(checker, hazard.at);
    const struct repeat repeat = checker->nodes[result->place.word].repeat;
    if (hazard.kind == HAZARD_EARLY_READ)
        hazard.message =
            arena_printf(arena, "%s reads %s %s before it is ready", user, name, cycles);
    else if (hazard.kind == HAZARD_EARLY_WRITE)
        hazard.message =
            arena_printf(arena, "%s writes %s %s too early to land after the write before it", user,
                         name, cycles);
    else
        hazard.message = arena_printf(
            arena, "%s leaves %s before %s is ready, and the code it goes to may use it", user,
            cycles, name);
    hazard.note =
        arena_printf(arena, "%s writes %s here, with a latency of %s%s",
                     name_at(checker, result->place), name, in_cycles(arena, result->latency),
                     repeat.least != repeat.most ? ", in a word that may last only one" : "");
    hazard.cause = result->place;
    hazard.has_cause = true;
    hazard.missing_cycles = (uint32_t)missing;
    VECTOR_PUSH(arena, &checker->hazards, hazard);
}

/* An atom is reported once for each result, by the operand that is furthest too early. */
static void check_use(struct checker *checker, const struct result *result, struct atom_place at)
{
    const struct register_accesses accesses = accesses_at(checker, at);
    const int64_t elapsed = checker->nodes[at.word].elapsed;
    struct hazard hazard = {.at = at};
    int64_t worst = 0;
    for (size_t i = 0; i < accesses.count; i++) {
        const struct register_access *use = &accesses.items[i];
        int64_t lag = 0;
        if (!access_lag(&result->access, use, &lag))
            continue;
        lag = lag_left(checker, result, lag);
        const uint32_t latency = pipeline_latency(checker->machine, atom_at(checker, at)->opcode);
        const int64_t needed = use->operand->reads
                                   ? cycles_before_read(lag, result->latency)
                                   : cycles_before_write(lag, result->latency, latency);
        if (needed - elapsed < worst + !use->operand->reads)
            continue;
        worst = needed - elapsed;
        hazard.kind = use->operand->reads ? HAZARD_EARLY_READ : HAZARD_EARLY_WRITE;
        hazard.operand = use->position;
    }
    if (worst > 0)
        report_early(checker, result, hazard, worst);
}

static void check_exit(struct checker *checker, const struct result *result, size_t word,
                       int64_t elapsed)
{
    const struct node *node = &checker->nodes[word];
    const int64_t missing = cycles_to_land(checker, result) - elapsed - shortest_duration(node);
    const bool leaves = node->flow == PIM_FLOW_RETURN ||
                        (has_target(node->flow) && checker->words[word].target >= checker->count);
    if (leaves && missing > 0)
        report_early(checker, result, (struct hazard){HAZARD_IN_FLIGHT, {word, node->flow_slot}},
                     missing);
}

static void follow(struct checker *checker, const struct result *result)
{
    explore(checker, result->place.word, cycles_to_land(checker, result));
    check_exit(checker, result, result->place.word, 0);
    VECTOR_EACH(word, &checker->reached) {
        for (size_t slot = 0; slot < slots_of(checker, *word); slot++)
            check_use(checker, result, (struct atom_place){*word, slot});
        if (*word != result->place.word)
            check_exit(checker, result, *word, checker->nodes[*word].elapsed);
    }
}

static void check_atom(struct checker *checker, struct atom_place at)
{
    const struct register_accesses accesses = accesses_at(checker, at);
    for (size_t i = 0; i < accesses.count; i++) {
        const struct register_access *access = &accesses.items[i];
        check_owner(checker, at, access);
        if (!access->operand->writes)
            continue;
        check_sole_writer(checker, at, access);
        const uint32_t latency = pipeline_latency(checker->machine, atom_at(checker, at)->opcode);
        follow(checker, &(struct result){at, *access, latency});
    }
}

static struct node node_of(const struct pim_bundle *bundle)
{
    struct node node = {pipeline_repeat(bundle)};
    for (size_t slot = 0; slot < pim_atom_count(bundle->isa); slot++) {
        if (bundle->atoms[slot].opcode->flow != PIM_FLOW_NEXT) {
            node.flow = bundle->atoms[slot].opcode->flow;
            node.flow_slot = slot;
        }
    }
    return node;
}

static int compare_hazards(const void *left, const void *right)
{
    const struct hazard *a = left, *b = right;
    const size_t keys[][2] = {{a->at.word, b->at.word},       {a->at.slot, b->at.slot},
                              {a->operand, b->operand},       {a->kind, b->kind},
                              {a->cause.word, b->cause.word}, {a->cause.slot, b->cause.slot}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

hazard_list pipeline_check(struct arena *arena, const struct pim_machine *machine,
                           const struct pipeline_word *words, size_t count)
{
    struct checker checker = {arena, machine, words, ARENA_NEW(arena, struct node, count), count};
    for (size_t word = 0; word < count; word++)
        if (words[word].bundle)
            checker.nodes[word] = node_of(words[word].bundle);
    for (size_t word = 0; word < count; word++)
        for (size_t slot = 0; slot < slots_of(&checker, word); slot++)
            check_atom(&checker, (struct atom_place){word, slot});
    if (checker.hazards.items)
        qsort(checker.hazards.items, checker.hazards.count, sizeof(struct hazard), compare_hazards);
    return checker.hazards;
}
