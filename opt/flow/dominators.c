/* Dominators by Lengauer and Tarjan's algorithm with path compression (TOPLAS 1(1),
   1979), without recursion. Nodes go by their number in a depth-first walk. Node 0
   is the outside world, which has an edge to every entry. */

#include "config.h"

#include "opt/flow/passes.h"

struct node {
    struct block *block;
    size_t parent, semi, dominator;
    size_t ancestor, best;      /* in the forest of the nodes that are done */
    size_t bucket, bucket_next; /* the list of those whose semidominator this is */
};

struct walk {
    struct node *nodes;
    size_t count;
    size_t *node_of; /* by block; 0 before it is visited */
    size_t *stack;
};

static size_t visit(struct walk *walk, struct block *block, size_t parent)
{
    const size_t number = walk->count++;
    walk->nodes[number] = (struct node){block, parent, number, 0, parent, number};
    return walk->node_of[block->number] = number;
}

/* The fall-through is visited last, so that reverse postorder follows the text. */
static void walk_from(struct walk *walk, struct block *entry, struct block_order *postorder)
{
    for (size_t at = visit(walk, entry, 0); at;) {
        struct block *block = walk->nodes[at].block;
        if (block->taken && !walk->node_of[block->taken->number]) {
            at = visit(walk, block->taken, at);
        } else if (block->next && !walk->node_of[block->next->number]) {
            at = visit(walk, block->next, at);
        } else {
            postorder->blocks[postorder->count++] = block;
            at = walk->nodes[at].parent;
        }
    }
}

/* The node with the least semidominator on the way up from NODE, among those from DONE on. */
static size_t evaluate(const struct walk *walk, size_t node, size_t done)
{
    struct node *nodes = walk->nodes;
    size_t depth = 0;
    for (size_t at = node; at >= done && nodes[at].ancestor >= done; at = nodes[at].ancestor)
        walk->stack[depth++] = at;
    while (depth) {
        struct node *at = &nodes[walk->stack[--depth]];
        const struct node *above = &nodes[at->ancestor];
        if (nodes[above->best].semi < nodes[at->best].semi)
            at->best = above->best;
        at->ancestor = above->ancestor;
    }
    return nodes[node].best;
}

static void find_immediate(const struct walk *walk)
{
    struct node *nodes = walk->nodes;
    for (size_t number = walk->count - 1; number; number--) {
        struct node *node = &nodes[number];
        if (node->block->is_entry)
            node->semi = 0;
        VECTOR_EACH(predecessor, &node->block->predecessors) {
            const size_t best = evaluate(walk, walk->node_of[(*predecessor)->number], number + 1);
            if (nodes[best].semi < node->semi)
                node->semi = nodes[best].semi;
        }
        node->bucket_next = nodes[node->semi].bucket;
        nodes[node->semi].bucket = number;

        for (size_t at = nodes[node->parent].bucket; at; at = nodes[at].bucket_next) {
            const size_t best = evaluate(walk, at, number);
            nodes[at].dominator = nodes[best].semi < nodes[at].semi ? best : node->parent;
        }
        nodes[node->parent].bucket = 0;
    }
    for (struct node *node = nodes + 1; node < nodes + walk->count; node++) {
        if (node->dominator != node->semi)
            node->dominator = nodes[node->dominator].dominator;
        node->block->dominator = nodes[node->dominator].block;
    }
}

/* Gives each subtree a range of numbers, so that dominance is one comparison. */
static void number_tree(struct arena *arena, struct block_order order)
{
    for (size_t i = order.count; i--;) {
        struct block *block = order.blocks[i];
        block->tree_size++;
        if (block->dominator)
            block->dominator->tree_size += block->tree_size;
    }
    size_t *unused = ARENA_NEW(arena, size_t, order.count), unused_outside = 1;
    for (size_t i = 0; i < order.count; i++) {
        struct block *block = order.blocks[i];
        size_t *from = block->dominator ? &unused[block->dominator->order] : &unused_outside;
        block->tree_index = *from;
        *from += block->tree_size;
        unused[i] = block->tree_index + 1;
    }
}

struct block_order flow_find_dominators(struct arena *arena, const struct flow *flow)
{
    const size_t count = flow->blocks.count;
    struct walk walk = {ARENA_NEW(arena, struct node, count + 1), 1,
                        ARENA_NEW(arena, size_t, count), ARENA_NEW(arena, size_t, count)};
    struct block_order postorder = {ARENA_NEW(arena, struct block *, count), 0};
    for (size_t i = count; i--;)
        if (flow->blocks.items[i]->is_entry && !walk.node_of[i])
            walk_from(&walk, flow->blocks.items[i], &postorder);

    const struct block_order order = {ARENA_NEW(arena, struct block *, count), postorder.count};
    for (size_t i = 0; i < order.count; i++) {
        order.blocks[i] = postorder.blocks[order.count - 1 - i];
        order.blocks[i]->order = i;
    }
    find_immediate(&walk);
    number_tree(arena, order);
    return order;
}

bool block_dominates(const struct block *dominator, const struct block *block)
{
    return dominator == block || block->tree_index - dominator->tree_index < dominator->tree_size;
}
