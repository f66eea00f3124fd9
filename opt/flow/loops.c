/* Natural loops. An edge to a block that dominates its source closes a loop, whose
   body is found by walking backwards to that header. Inner loops are found first,
   and the walk crosses one in a single step. A cycle with two ways in has no such
   edge, and so is no loop. */

#include "config.h"

#include "opt/flow/passes.h"

typedef VECTOR(struct block *) block_list;

/* OUTER leads, by block, towards the header of the outermost loop found around it. */
static struct block *outermost(struct block **outer, struct block *block)
{
    struct block *root = block;
    while (outer[root->number])
        root = outer[root->number];
    while (block != root) {
        struct block *up = outer[block->number];
        outer[block->number] = root;
        block = up;
    }
    return root;
}

static void find_loop_at(struct arena *arena, struct block *header, struct block **outer,
                         block_list *pending)
{
    VECTOR_EACH(predecessor, &header->predecessors)
        if (block_dominates(header, *predecessor))
            VECTOR_PUSH(arena, pending, *predecessor);
    if (!pending->count)
        return;

    struct loop *loop = header->loop = ARENA_NEW(arena, struct loop, 1);
    loop->header = header;
    while (pending->count) {
        struct block *block = outermost(outer, pending->items[--pending->count]);
        if (block == header)
            continue;
        outer[block->number] = header;
        if (block->loop)
            block->loop->parent = loop;
        else
            block->loop = loop;
        VECTOR_EACH(predecessor, &block->predecessors)
            VECTOR_PUSH(arena, pending, *predecessor);
    }
}

void flow_find_loops(struct arena *arena, struct flow *flow, struct block_order order)
{
    struct block **outer = ARENA_NEW(arena, struct block *, flow->blocks.count);
    block_list pending = {0};
    for (size_t i = order.count; i--;)
        find_loop_at(arena, order.blocks[i], outer, &pending);

    for (size_t i = 0; i < order.count; i++) {
        struct block *block = order.blocks[i];
        struct loop *loop = block->loop;
        if (loop && loop->header == block) {
            loop->depth = loop->parent ? loop->parent->depth + 1 : 1;
            if (loop->parent)
                VECTOR_PUSH(arena, &loop->parent->children, loop);
        }
        for (; loop; loop = loop->parent)
            VECTOR_PUSH(arena, &loop->blocks, block);
    }
    VECTOR_EACH(block, &flow->blocks)
        if ((*block)->loop && (*block)->loop->header == *block)
            VECTOR_PUSH(arena, &flow->loops, (*block)->loop);
}

bool loop_contains(const struct loop *loop, const struct block *block)
{
    const struct loop *around = block->loop;
    while (around && around->depth > loop->depth)
        around = around->parent;
    return around == loop;
}
