/* A kernel's size is the number of words that control can reach from its entry, so
   kernels may share a section or a function. The graph has a node for each word, and one
   for each section of data. Code whose address a word takes counts as reached from it, and
   so does code that the data it refers to points at. No section of code is meant to run on
   into the next, whose place is the link's choice, so that draws a warning. */

#include "config.h"

#include "ld/device/program.h"

#include <inttypes.h>
#include <pim/bundle.h>

struct node {
    VECTOR(uint32_t) successors;
    const struct global *visitor; /* the last kernel to come here */
    bool runs_on;                 /* out of its section, into other code */
};

struct graph {
    struct arena *arena;
    const struct embedding *embedding;
    struct node *nodes;
    uint32_t *pending;
    uint32_t words; /* their nodes come first */
};

static void link_to_code(const struct graph *graph, uint32_t from, uint64_t address)
{
    if (address < graph->embedding->code_bytes)
        VECTOR_PUSH(graph->arena, &graph->nodes[from].successors,
                    (uint32_t)(address / graph->embedding->isa->word_bytes));
}

static void add_flow(const struct graph *graph, const struct piece *piece, uint64_t offset)
{
    const struct pim_isa *isa = piece->unit->isa;
    const uint64_t address = piece->offset + offset;
    const uint32_t node = (uint32_t)(address / isa->word_bytes);
    struct pim_bundle bundle;
    if (!pim_bundle_decode(isa, graph->embedding->words + address, isa->word_bytes, &bundle))
        return;
    bool goes_on = true, calls = false;
    for (size_t i = 0; i < pim_atom_count(isa); i++) {
        const struct pim_insn *atom = &bundle.atoms[i];
        const enum pim_flow flow = atom->opcode->flow;
        goes_on &= flow == PIM_FLOW_NEXT || flow == PIM_FLOW_BRANCH || flow == PIM_FLOW_CALL;
        calls |= flow == PIM_FLOW_CALL;
        for (size_t j = 0; j < atom->opcode->format->operand_count; j++)
            if (atom->values[j].present && atom->opcode->format->operands[j]->type->pc_relative)
                link_to_code(graph, node, address + (uint64_t)atom->values[j].integer);
    }
    if (goes_on && offset + isa->word_bytes < piece->section->size)
        link_to_code(graph, node, address + isa->word_bytes);
    else if (goes_on && !calls) /* a call at the end is taken never to return */
        graph->nodes[node].runs_on = address + isa->word_bytes < graph->embedding->code_bytes;
}

static void add_references(const struct graph *graph, const struct piece *piece)
{
    VECTOR_EACH(relocation, &piece->section->relocations) {
        const struct destination to = destination_of(piece->unit, relocation->symbol);
        const uint64_t word = relocation->offset / graph->embedding->isa->word_bytes;
        const uint32_t from = piece->node + (piece_is_code(piece) ? (uint32_t)word : 0);
        if (to.kind == TO_CODE)
            link_to_code(graph, from, to.piece->offset + to.value + (uint64_t)relocation->addend);
        else if (to.kind == TO_DATA && to.piece->unit->embedding == graph->embedding)
            VECTOR_PUSH(graph->arena, &graph->nodes[from].successors, to.piece->node);
    }
}

static struct graph build_graph(struct arena *arena, const struct embedding *embedding)
{
    const uint32_t word_bytes = embedding->isa->word_bytes;
    struct graph graph = {arena, embedding, .words = (uint32_t)embedding->code_bytes / word_bytes};
    uint32_t count = graph.words;
    VECTOR_EACH(piece, &embedding->code)
        (*piece)->node = (uint32_t)(*piece)->offset / word_bytes;
    VECTOR_EACH(output, &embedding->outputs)
        VECTOR_EACH(piece, &(*output)->pieces)
            (*piece)->node = count++;
    graph.nodes = ARENA_NEW(arena, struct node, count);
    graph.pending = ARENA_NEW(arena, uint32_t, count);

    VECTOR_EACH(piece, &embedding->code) {
        for (uint64_t offset = 0; offset < (*piece)->section->size; offset += word_bytes)
            add_flow(&graph, *piece, offset);
        add_references(&graph, *piece);
    }
    VECTOR_EACH(output, &embedding->outputs)
        VECTOR_EACH(piece, &(*output)->pieces)
            add_references(&graph, *piece);
    return graph;
}

static uint32_t count_reached(const struct graph *graph, struct global *kernel)
{
    const struct destination entry = destination_of_global(kernel);
    const uint32_t first =
        entry.piece->node + (uint32_t)entry.value / graph->embedding->isa->word_bytes;
    uint32_t reached = 0, pending = 0;
    graph->nodes[first].visitor = kernel;
    for (graph->pending[pending++] = first; pending;) {
        const uint32_t node = graph->pending[--pending];
        reached += node < graph->words;
        VECTOR_EACH(next, &graph->nodes[node].successors)
            if (graph->nodes[*next].visitor != kernel) {
                graph->nodes[*next].visitor = kernel;
                graph->pending[pending++] = *next;
            }
    }
    return reached;
}

static void warn_if_open(struct program *program, const struct graph *graph,
                         const struct piece *piece)
{
    const uint32_t word_bytes = graph->embedding->isa->word_bytes;
    if (!piece->section->size)
        return;
    const uint64_t offset = piece->section->size - word_bytes;
    const struct node *last = &graph->nodes[piece->node + offset / word_bytes];
    if (last->runs_on && last->visitor)
        diag_report(program->diag, SEVERITY_WARNING, piece_place(piece, offset),
                    "kernel '%s' can run off the end of section '%s' of '%s', into other code",
                    last->visitor->name, piece->section->name, piece->unit->object->name);
}

void embedding_measure_kernels(struct program *program, struct embedding *embedding)
{
    const struct graph graph = build_graph(program->arena, embedding);
    VECTOR_EACH(each, &embedding->kernels) {
        struct global *kernel = *each;
        const uint32_t capacity = kernel->unit->isa->capacity;
        kernel->reach = count_reached(&graph, kernel);
        if (capacity && kernel->reach > capacity)
            diag_error_at(program->diag, global_place(kernel),
                          "kernel '%s' in '%s' has %" PRIu32 " words with all that it can reach, "
                          "but the instruction buffer of %s holds %" PRIu32,
                          kernel->name, kernel->unit->object->name, kernel->reach,
                          embedding->isa_name, capacity);
    }
    VECTOR_EACH(piece, &embedding->code)
        warn_if_open(program, &graph, *piece);
}
