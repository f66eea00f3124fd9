/* A list scheduler. Each word starts with the operation that can go soonest and
   heads the longest chain, and takes in whatever else is ready and fits. A load
   counts as long as the memory takes, so loads rise and their uses sink.

   A long word shuts out an operation that is ready one cycle after it starts, so
   haste does not always pay. A block is therefore scheduled both hastily and
   patiently, and the better is kept, unless the order as written beats both. */

#include "config.h"

#include "opt/pack/schedule.h"

#include "opt/pack/depend.h"

#include <sys/param.h>

#define NO_STEP SIZE_MAX

struct node {
    uint64_t height;   /* cycles from its start to the end of the block */
    bool feeds_vector; /* it does not repeat, and something that does is waiting for it */
    bool is_placed;
    size_t blockers;   /* how many that it must not precede are not placed yet */
    size_t first_word; /* the earliest that it may be in */
    int slot_floor;    /* and in that word, the least slot */
    uint64_t ready;    /* by the clock that leaves out stalls, as the pipeline's rules do */
    uint64_t arrival;  /* of what it needs from memory, by the clock that has them */
};

struct scheduler {
    struct arena *arena;
    const struct pim_machine *machine;
    const struct idling *idling;
    const struct graph *graph;
    const struct step *steps;
    size_t count;
    bool is_patient;
    struct node *nodes;
    word_list words;
    uint64_t now, stalled; /* the second clock is their sum */
};

static bool repeats(const struct step *step)
{
    return step->operation->opcode->format->repeats;
}

/* A count in a register is taken to be the greatest. */
static uint32_t likely_cycles(const struct step *step)
{
    return step ? MAX(step->repeat.most, 1) : 1;
}

static void measure(struct scheduler *s)
{
    for (size_t i = s->count; i--;) {
        struct node *node = &s->nodes[i];
        const uint32_t own = likely_cycles(&s->steps[i]);
        node->height = own;
        for (size_t later = i + 1; later < s->count; later++) {
            const struct edge *edge = graph_edge(s->graph, i, later);
            if (edge->order == ORDER_FREE)
                continue;
            const uint32_t gap =
                edge->order == ORDER_LATER_WORD ? MAX(MAX(edge->cycles, edge->stall), own) : 0;
            node->height = MAX(node->height, gap + s->nodes[later].height);
            node->feeds_vector |= !repeats(&s->steps[i]) && edge->order == ORDER_LATER_WORD &&
                                  (repeats(&s->steps[later]) || s->nodes[later].feeds_vector);
            s->nodes[later].blockers++;
        }
    }
}

static bool is_available(const struct node *node)
{
    return !node->is_placed && !node->blockers;
}

static uint64_t delay_of(const struct scheduler *s, const struct node *node)
{
    return MAX(MAX(node->ready, s->now) + s->stalled, node->arrival) - s->now - s->stalled;
}

/* Would a short wait let more work share the long word that INDEX would start? */
static bool had_better_wait(const struct scheduler *s, size_t index)
{
    const struct step *step = &s->steps[index];
    if (!s->is_patient || !repeats(step))
        return false;
    const uint64_t own = delay_of(s, &s->nodes[index]);
    for (size_t i = 0; i < s->count; i++) {
        const struct node *node = &s->nodes[i];
        const uint64_t delay = delay_of(s, node);
        if (is_available(node) && delay < own + likely_cycles(step) / 2 &&
            (node->feeds_vector ||
             (delay > own && repeats(&s->steps[i]) && steps_repeat_alike(step, &s->steps[i]))))
            return true;
    }
    return false;
}

/* Some operation is always willing: one that does not repeat, or else the last to be ready. */
static size_t choose_first(const struct scheduler *s)
{
    size_t best = NO_STEP;
    uint64_t least = UINT64_MAX;
    for (size_t i = 0; i < s->count; i++) {
        const struct node *node = &s->nodes[i];
        const uint64_t delay = delay_of(s, node);
        if (is_available(node) &&
            (delay < least || (delay == least && node->height > s->nodes[best].height)) &&
            !had_better_wait(s, i)) {
            best = i;
            least = delay;
        }
    }
    return best;
}

/* Before control goes where the rules cannot see, every result must land. Nothing can be
   put between a word and its end, so that word must be able to last so long. */
static bool can_leave_from(const struct scheduler *s, const struct word *word,
                           const struct step *step)
{
    if (step->flow == PIM_FLOW_NEXT || step->flow == PIM_FLOW_HALT ||
        step->target != PIPELINE_ELSEWHERE)
        return true;
    for (size_t i = 0; i < word->step_count; i++)
        if (pipeline_drain(s->machine, word->steps[i]->operation, word->steps[i]->repeat.most) >
            word->cycles + word_slack(s->idling, word))
            return false;
    return true;
}

static bool can_join(const struct scheduler *s, const struct word *word, size_t index, bool holds)
{
    const struct node *node = &s->nodes[index];
    const struct step *step = &s->steps[index];
    const size_t here = s->words.count;
    if (!is_available(node) || node->first_word > here || delay_of(s, node) ||
        (holds && !word->leader && repeats(step) && likely_cycles(step) > 1))
        return false;
    return word_slot_for(word, step) >= (node->first_word == here ? node->slot_floor : 0) &&
           can_leave_from(s, word, step);
}

static size_t choose_next(const struct scheduler *s, const struct word *word, bool holds)
{
    size_t best = NO_STEP;
    for (size_t i = 0; i < s->count; i++)
        if ((best == NO_STEP || s->nodes[i].height > s->nodes[best].height) &&
            can_join(s, word, i, holds))
            best = i;
    return best;
}

static int slot_of(const struct word *word, const struct step *step)
{
    for (int slot = 0; slot < word->bundle.isa->slot_count; slot++)
        if (&step->instruction->bundle.atoms[slot] == step->operation)
            return slot;
    return 0;
}

/* Tells those that depend on INDEX that it is in SLOT of the word being made. */
static void release(struct scheduler *s, size_t index, int slot)
{
    s->nodes[index].is_placed = true;
    for (size_t later = index + 1; later < s->count; later++) {
        const struct edge *edge = graph_edge(s->graph, index, later);
        struct node *node = &s->nodes[later];
        if (edge->order == ORDER_FREE)
            continue;
        const size_t word = s->words.count + (edge->order == ORDER_LATER_WORD);
        if (word > node->first_word) {
            node->first_word = word;
            node->slot_floor = 0;
        }
        if (edge->order == ORDER_LATER_SLOT && word == node->first_word)
            node->slot_floor = MAX(node->slot_floor, slot + 1);
        node->ready = MAX(node->ready, s->now + edge->cycles);
        node->arrival = MAX(node->arrival, s->now + s->stalled + edge->stall);
        node->blockers--;
    }
}

static void make_word(struct scheduler *s, size_t first)
{
    const struct node *node = &s->nodes[first];
    s->now = MAX(s->now, node->ready);
    s->stalled += delay_of(s, node);
    const bool holds = s->is_patient && node->feeds_vector;
    struct word *word = word_of_step(s->arena, &s->steps[first]);
    release(s, first, slot_of(word, &s->steps[first]));
    for (size_t next; (next = choose_next(s, word, holds)) != NO_STEP;) {
        release(s, next, word_slot_for(word, &s->steps[next]));
        word_add(word, &s->steps[next]);
    }
    VECTOR_PUSH(s->arena, &s->words, word);
    s->now += word->cycles;
    s->stalled += likely_cycles(word->leader) - word->cycles;
}

static word_list list_schedule(struct scheduler s)
{
    s.nodes = ARENA_NEW(s.arena, struct node, s.count);
    measure(&s);
    for (size_t first; (first = choose_first(&s)) != NO_STEP;)
        make_word(&s, first);
    return s.words;
}

/* The most that any operation of LATER asks of any of EARLIER. */
static struct edge demand(const struct scheduler *s, const struct word *earlier,
                          const struct word *later)
{
    struct edge most = {0};
    for (size_t i = 0; i < earlier->step_count; i++) {
        for (size_t j = 0; j < later->step_count; j++) {
            if (earlier->steps[i] > later->steps[j])
                continue;
            const struct edge *edge = graph_edge(s->graph, (size_t)(earlier->steps[i] - s->steps),
                                                 (size_t)(later->steps[j] - s->steps));
            most.cycles = MAX(most.cycles, edge->cycles);
            most.stall = MAX(most.stall, edge->stall);
        }
    }
    return most;
}

/* The nearest producer is served first, since its wait also serves those before it. */
static void add_waits(const struct scheduler *s, word_list *words)
{
    for (size_t to = 1; to < words->count; to++) {
        uint32_t elapsed = 0;
        for (size_t from = to; from-- && elapsed < s->graph->horizon;) {
            const uint32_t needed = demand(s, words->items[from], words->items[to]).cycles;
            elapsed += words->items[from]->cycles;
            if (elapsed < needed)
                to += words_wait(s->arena, s->idling, words, from, to, needed - elapsed);
            elapsed = MAX(elapsed, needed);
        }
    }
}

/* In cycles, with the likely stalls. */
static uint64_t duration(const struct scheduler *s, const word_list *words)
{
    uint64_t *starts = ARENA_NEW(s->arena, uint64_t, words->count), now = 0;
    for (size_t to = 0; to < words->count; to++) {
        const struct word *word = words->items[to];
        for (size_t from = 0; from < to; from++)
            now = MAX(now, starts[from] + demand(s, words->items[from], word).stall);
        starts[to] = now;
        now += MAX(word->cycles, likely_cycles(word->leader));
    }
    return now;
}

/* Space is scarce too, so each word is counted as one cycle more. */
static void keep_better(const struct scheduler *s, word_list *best, word_list words)
{
    add_waits(s, &words);
    if (duration(s, &words) + words.count < duration(s, best) + best->count)
        *best = words;
}

word_list schedule_block(struct arena *arena, const struct pim_machine *machine,
                         const struct idling *idling, const struct block *block, bool packs)
{
    word_list best = {0};
    for (size_t i = 0; i < block->count; i++)
        VECTOR_PUSH(arena, &best, word_of_step(arena, &block->steps[i]));
    if (block->count == 1)
        return best;

    struct arena scratch = {0};
    const struct graph graph = graph_build(&scratch, machine, block);
    struct scheduler s = {arena, machine, idling, &graph, block->steps, block->count};
    add_waits(&s, &best);
    if (packs) {
        keep_better(&s, &best, list_schedule(s));
        s.is_patient = true;
        keep_better(&s, &best, list_schedule(s));
    }
    arena_free(&scratch);
    return best;
}
