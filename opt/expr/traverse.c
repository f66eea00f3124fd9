/* Walks over expressions. They share their parts freely, so each walk stamps the
   nodes that it has seen and visits each once. A rewriting's REPLACE may start other walks.
   The same rewriting then just goes on, and a different one puts back the notes that it found. */

#include "opt/expr/expr.h"

#include "libasm/survey.h"

#include <inttypes.h>

enum { MAX_PRINTED_DEPTH = 8 };

struct expr_rewriter {
    expr (*replace)(expr node, void *data);
    void *data;
    size_t stamp;
    bool is_inner;
};

struct old_note {
    expr node, result;
    size_t rewritten;
};

static expr rebuild(expr node, const expr *args)
{
    switch (node->op) {
    case OP_LOAD:
        return expr_load(node->bits, args[0], args[1], (unsigned)node->number);
    case OP_STORE:
        return expr_store(args[0], args[1], args[2]);
    case OP_FINAL:
        return expr_final(args[0], (unsigned)node->number);
    case OP_DECISION:
        /* A comparison that was left alone is not yet a condition. */
        if (args[0] == node->args[0])
            return expr_select(expr_apply(args[0]->op, args[0]->args, 2), args[1], args[2]);
        return expr_select(args[0], args[1], args[2]);
    case OP_SUM: {
        expr sum = expr_like(node, node->number);
        for (size_t i = 0; i < node->count; i++)
            sum = expr_add(sum, expr_scale(args[i], node->coefficients[i]));
        return sum;
    }
    default:
        return expr_apply(node->op, args, node->count);
    }
}

static expr rewrite(const struct expr_rewriter *rewriter, expr node)
{
    if (node->notes->rewritten == rewriter->stamp)
        return node->notes->result;
    expr result = rewriter->replace(node, rewriter->data);
    if (!result) {
        expr *args = ARENA_NEW(node->pool->arena, expr, node->count);
        bool changed = false;
        for (size_t i = 0; i < node->count; i++) {
            args[i] = rewrite(rewriter, node->args[i]);
            changed |= args[i] != node->args[i];
        }
        result = changed ? rebuild(node, args) : node;
    }
    if (rewriter->is_inner)
        VECTOR_PUSH(node->pool->arena, &node->pool->old_notes,
                    {node, node->notes->result, node->notes->rewritten});
    node->notes->rewritten = rewriter->stamp;
    node->notes->result = result;
    return result;
}

expr expr_rewrite(expr root, expr (*replace)(expr node, void *data), void *data)
{
    struct expr_pool *pool = root->pool;
    const struct expr_rewriter *outer = pool->rewriter;
    if (outer && outer->replace == replace && outer->data == data)
        return rewrite(outer, root);

    const struct expr_rewriter rewriter = {replace, data, ++pool->stamp, outer != NULL};
    const size_t known = pool->old_notes.count;
    pool->rewriter = &rewriter;
    expr result = rewrite(&rewriter, root);
    pool->rewriter = outer;
    while (pool->old_notes.count > known) {
        const struct old_note *old = &pool->old_notes.items[--pool->old_notes.count];
        old->node->notes->result = old->result;
        old->node->notes->rewritten = old->rewritten;
    }
    return result;
}

/* Nothing can contain a node that is younger than itself. */
static expr replace_one(expr node, void *data)
{
    const expr *change = data;
    return node == change[0] ? change[1] : node->id < change[0]->id ? node : NULL;
}

expr expr_substitute(expr root, expr from, expr to)
{
    return expr_rewrite(root, replace_one, (expr[]){from, to});
}

static bool first_visit(expr node)
{
    bool first = node->notes->visited != node->pool->stamp;
    node->notes->visited = node->pool->stamp;
    return first;
}

static bool mentions(expr node, expr part)
{
    if (node->id <= part->id || !first_visit(node))
        return node == part;
    for (size_t i = 0; i < node->count; i++)
        if (mentions(node->args[i], part))
            return true;
    return false;
}

bool expr_mentions(expr root, expr part)
{
    root->pool->stamp++;
    return mentions(root, part);
}

bool expr_list_has(const expr_list *list, expr item)
{
    VECTOR_EACH(other, list)
        if (*other == item)
            return true;
    return false;
}

void expr_list_add(expr_list *list, expr item)
{
    if (!expr_list_has(list, item))
        VECTOR_PUSH(item->pool->arena, list, item);
}

static void collect(expr node, enum op op, expr_list *found)
{
    if (!first_visit(node))
        return;
    for (size_t i = 0; i < node->count; i++)
        collect(node->args[i], op, found);
    if (node->op == op)
        expr_list_add(found, node);
}

void expr_collect(expr root, enum op op, expr_list *found)
{
    root->pool->stamp++;
    collect(root, op, found);
}

static void print(struct text *text, expr node, int depth);

static void print_sum(struct text *text, expr sum, int depth)
{
    text_puts(text, "(");
    for (size_t i = 0; i < sum->count; i++) {
        text_puts(text, i ? " + " : "");
        if (sum->coefficients[i] != 1)
            text_printf(text, "%" PRId64 "*", sum->coefficients[i]);
        print(text, sum->args[i], depth + 1);
    }
    if (sum->number)
        text_printf(text, " + %" PRId64, sum->number);
    text_puts(text, ")");
}

static void print(struct text *text, expr node, int depth)
{
    bool negated;
    if (node->op == OP_CONSTANT) {
        if (node->bits == 1)
            text_puts(text, node->number ? "true" : "false");
        else
            text_printf(text, "%" PRId64, node->number);
    } else if (node->op == OP_SYMBOL) {
        text_puts(text, node->symbol->name);
    } else if (node->count == 0) {
        text_printf(text, "%s%" PRId64, op_name(node->op), node->number);
    } else if (depth > MAX_PRINTED_DEPTH) {
        text_puts(text, "...");
    } else if (node->op == OP_SUM) {
        print_sum(text, node, depth);
    } else if (expr_comparison(node, &negated)) {
        text_puts(text, negated ? "!" : "");
        print(text, node->args[0], depth);
    } else {
        text_printf(text, "%s.%u(", op_name(node->op), node->bits);
        for (size_t i = 0; i < node->count; i++) {
            text_puts(text, i ? ", " : "");
            print(text, node->args[i], depth + 1);
        }
        text_puts(text, ")");
    }
}

void expr_print(struct text *text, expr root)
{
    print(text, root, 0);
}
