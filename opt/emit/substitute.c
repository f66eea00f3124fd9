/* Doing without an instruction that the ISA lacks. Each recipe gives the same bits,
   a NaN's sign aside; so none splits a fused multiply-add, which rounds only once.

   A recipe is in prefix notation: an operation, then its arguments. a, b and c are
   the sources; 0, 1, "ones" and "sign" are constants. Masks are all ones or zero. */

#include "opt/emit/vector.h"

#include <string.h>

enum { MOST_DEPTH = 4 };

static const struct recipe {
    const char *does, *text;
} recipes[] = {
    {"move", "or(a,a)"},
    {"move", "and(a,a)"},
    {"not", "xor(a,ones)"},
    {"not", "sub(ones,a)"},
    {"and", "not(or(not(a),not(b)))"},
    {"or", "not(and(not(a),not(b)))"},
    {"xor", "sub(or(a,b),and(a,b))"},
    {"add", "sub(a,sub(0,b))"},
    {"sub", "add(add(a,1),not(b))"},
    {"rem", "sub(a,mul(div(a,b),b))"},
    {"urem", "sub(a,mul(udiv(a,b),b))"},
    {"select", "or(and(a,b),and(not(a),c))"},
    {"min", "select(lt(a,b),a,b)"},
    {"max", "select(lt(a,b),b,a)"},
    {"umin", "select(ult(a,b),a,b)"},
    {"umax", "select(ult(a,b),b,a)"},
    {"eq", "not(ne(a,b))"},
    {"ne", "not(eq(a,b))"},
    {"lt", "not(le(b,a))"},
    {"le", "not(lt(b,a))"},
    {"ult", "lt(xor(a,sign),xor(b,sign))"},
    {"ule", "not(ult(b,a))"},
    {"feq", "not(fne(a,b))"},
    {"fne", "not(feq(a,b))"},
    {"fle", "or(flt(a,b),feq(a,b))"},
    {"flt", "and(fle(a,b),fne(a,b))"},
    {"funord", "or(fne(a,a),fne(b,b))"},
    {"fadd", "fsub(a,xor(b,sign))"},
    {"fsub", "fadd(a,xor(b,sign))"},
    {"fmadd", "fmsub(a,b,xor(c,sign))"},
    {"fmsub", "fmadd(a,b,xor(c,sign))"},
    {"fnmadd", "fmadd(xor(a,sign),b,c)"},
    {"fnmsub", "fmsub(xor(a,sign),b,c)"},
};

bool vector_has(const struct vectors *vectors, const char *does, unsigned bits)
{
    return pim_find_operation(vectors->plan->isa, does, bits / 8) != NULL;
}

static const char *next_word(const struct vectors *vectors, const char **text)
{
    const size_t length = strcspn(*text += strspn(*text, "(,)"), "(,)");
    *text += length;
    return arena_strndup(vectors->plan->lift->arena, *text - length, length);
}

/* The first recipe that needs only DEPTH - 1 more levels of recipes. */
static const struct recipe *recipe_within(const struct vectors *vectors, const char *does,
                                          unsigned bits, int depth)
{
    for (size_t i = 0; depth > 0 && i < COUNT_OF(recipes); i++) {
        bool is_possible = strcmp(recipes[i].does, does) == 0;
        for (const char *text = recipes[i].text; is_possible && *text;) {
            const char *word = next_word(vectors, &text);
            is_possible = *text != '(' || vector_has(vectors, word, bits) ||
                          recipe_within(vectors, word, bits, depth - 1);
        }
        if (is_possible)
            return &recipes[i];
    }
    return NULL;
}

static vreg follow(struct vectors *vectors, const struct operation *original, const char **text,
                   const vreg *result)
{
    const char *word = next_word(vectors, text);
    struct operation step = {word, original->bits, .result = result};
    if (**text == '(') {
        for (size_t i = 0; i < COUNT_OF(step.sources) && **text != ')'; i++)
            step.sources[i] = follow(vectors, original, text, NULL);
        ++*text;
        return vector_emit(vectors, step);
    }
    if (is_word_of("a b c", word))
        return original->sources[word[0] - 'a'];
    step.does = "broadcast_immediate";
    step.integer = word[0] == 's'   ? wrap_to_bits(UINT64_C(1) << (step.bits - 1), step.bits)
                   : word[0] == 'o' ? -1
                                    : word[0] - '0';
    return vector_emit(vectors, step);
}

bool vector_substitute(struct vectors *vectors, const struct operation *operation, vreg result)
{
    if (strcmp(operation->does, "broadcast_immediate") == 0) {
        expr constant =
            expr_constant(vectors->plan->lift->pool, operation->bits, operation->integer);
        vector_emit(vectors, (struct operation){"broadcast_gpr", operation->bits, .result = &result,
                                                .scalar = constant});
        return true;
    }
    /* Taking the shallowest recipe at each step is what makes this end. */
    for (int depth = 1; depth <= MOST_DEPTH; depth++) {
        const struct recipe *recipe =
            recipe_within(vectors, operation->does, operation->bits, depth);
        const char *text = recipe ? recipe->text : NULL;
        if (text) {
            follow(vectors, operation, &text, &result);
            return true;
        }
    }
    return false;
}
