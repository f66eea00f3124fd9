/* Writes random nests over matrices, two or three deep, for nest-harness.c to run:
   products, stencils, sweeps in place and triangles, and what is nearly one of them.

       random-nests FIRST-SEED COUNT */

#include "testsuite/cc/nests.h"

#include <stdio.h>
#include <stdlib.h>

enum { NO_LOOP = -1 };

/* The loops that choose an array's row and column. */
struct indexing {
    int row, column;
    bool strays, has_other_pitch;
};

static uint64_t state;
static struct indexing indexings[ARRAYS];
static enum type type;
static int depth;
static bool has_scalar;
static bool is_sweep; /* in place, and each point needs others of its own row and of the next */

static int below(int limit)
{
    return (int)next_random(&state, (uint32_t)limit);
}

static void print_index(int loop, int level, bool strays)
{
    if (loop == NO_LOOP)
        printf("0");
    else
        printf("(long)%c", 'i' + (loop <= level ? loop : below(level + 1)));
    if (strays && below(2))
        printf(" + %d", below(3) - 1);
}

static void element(int array, int level, bool stores)
{
    struct indexing at = indexings[array];
    if (!stores && below(array ? 14 : 7) == 0)
        *(below(2) ? &at.row : &at.column) = below(level + 2) - 1;
    at.strays &= !stores || below(8) == 0;
    printf("AT(%c, (", 'a' + array);
    print_index(at.row <= level ? at.row : NO_LOOP, level, at.strays && at.row != NO_LOOP);
    printf(") * %s + ", at.has_other_pitch ? "other" : "pitch");
    print_index(at.column <= level || below(2) ? at.column : NO_LOOP, level, at.strays);
    printf(")");
}

static void value(int level, int size)
{
    const int kind = below(24);
    if (size == 0 && kind == 0) {
        printf("(T)%c", 'i' + below(level + 1));
    } else if (size == 0 && kind < 5 && has_scalar) {
        printf("s");
    } else if (size == 0) {
        element(kind < 9 && indexings[0].strays ? 0 : 1 + below(ARRAYS - 1), level, false);
    } else if (kind == 0) {
        printf("least(");
        value(level, size - 1);
        printf(", ");
        value(level, 0);
        printf(")");
    } else {
        printf("(");
        value(level, size - 1);
        printf(" %c ", (type < FLOAT ? "+*-^" : "+*-/")[below(4)]);
        value(level, below(size));
        printf(")");
    }
}

static void neighbour(int level, int rows, int columns)
{
    printf("AT(a, ((long)%c + %d) * pitch + (long)%c + %d)", 'i' + level - 1, rows, 'i' + level,
           columns);
}

static void sweep(int level)
{
    neighbour(level, 0, below(6) == 0);
    printf(" = (");
    neighbour(level, 0, below(5) ? -1 : -2);
    for (int count = 1 + below(3); count > 0; count--) {
        printf(" %c ", "+-"[below(2)]);
        neighbour(level, below(2) ? -1 : 1 + (below(8) == 0), below(8) ? below(3) - 1 : 2);
    }
    printf(") * %s + ", type < FLOAT ? "3" : "(T)0.25");
    value(level, below(2));
    printf(";\n");
}

static void store(int array, int level)
{
    if (below(8) == 0) {
        printf("if (");
        value(level, 0);
        printf(" < 9) ");
    }
    if (is_sweep && level == depth - 1) {
        sweep(level);
        return;
    }
    element(array, level, true);
    printf(" %s= ", below(2) ? "+" : below(3) ? "" : "-");
    value(level, below(indexings[0].strays ? 4 : 3));
    printf(";\n");
}

static void loop_header(int level, const char *counter)
{
    const char name = (char)('i' + level), outer = (char)('i' + below(level ? level : 1));
    const int kind = below(level && !is_sweep ? 20 : 17);
    printf("for (%s %c = ", counter, name);
    if (kind == 0)
        printf("n%d; %c-- > 0;) {\n", level, name);
    else if (kind < 5)
        printf("1; %c + 1 < n%d; %c++) {\n", name, level, name);
    else if (kind < 17)
        printf("0; %c < n%d; %c++) {\n", name, level, name);
    else if (kind == 17)
        printf("%c + 1; %c < n%d; %c++) {\n", outer, name, level, name);
    else
        printf("0; %c %s %c; %c++) {\n", name, kind == 18 ? "<" : "<=", outer, name);
}

/* The loop round the innermost may set a scalar, which that one then uses or sums into. */
static void loop(int level, const char *counter, bool sums)
{
    loop_header(level, counter);
    if (level == depth - 1) {
        if (sums) {
            has_scalar = false;
            printf("s += ");
            value(level, 1);
            printf(";\n");
        }
        for (int count = sums ? below(4) == 0 : 1 + (below(4) == 0); count > 0; count--)
            store(count > 1 || sums ? below(ARRAYS) : 0, level);
    } else if (level == depth - 2 && (sums || (!is_sweep && below(3) == 0))) {
        printf("T s = ");
        value(level, below(2));
        printf(";\n");
        if (below(3) == 0) {
            element(below(2), level, true);
            printf(" = s;\n");
        }
        for (int loops = 1 + (below(6) == 0); loops > 0; loops--) {
            has_scalar = true;
            loop(level + 1, counter, sums && loops == 1);
        }
        has_scalar = false;
        if (sums) {
            element(0, level, true);
            printf(" = s;\n");
        }
    } else {
        if (level == 0 && depth == MAX_DEPTH && below(5) == 0) {
            loop_header(1, counter);
            store(0, 1);
            printf("}\n");
        }
        loop(level + 1, counter, sums);
    }
    printf("}\n");
}

/* Mostly, the last loop that stores goes along the rows. */
static void choose_indexings(bool sums)
{
    const int along = sums && (depth == MAX_DEPTH || below(2)) ? depth - 2 : depth - 1;
    const int family = below(6);
    const bool is_stencil = !sums && family < 2;
    is_sweep = is_stencil && family == 0 && below(4);
    for (int i = 0; i < ARRAYS; i++) {
        struct indexing *at = &indexings[i];
        *at = (struct indexing){below(depth + 1) - 1, below(5) ? along : below(depth),
                                is_stencil && (i > 0 || family == 0), below(8) == 0};
        if (is_stencil)
            *at = (struct indexing){depth - 2, depth - 1, at->strays, at->has_other_pitch};
        else if (at->row == at->column)
            at->row = NO_LOOP;
    }
    if (depth == MAX_DEPTH && !is_stencil && below(4)) {
        const int across = sums ? 2 : 1;
        indexings[0] = (struct indexing){0, along};
        indexings[1] = (struct indexing){0, across};
        indexings[2] = (struct indexing){across, along};
    }
}

static void write_nest(unsigned seed)
{
    static const char *const counters[] = {"long", "int", "size_t", "long", "unsigned"};
    static const char *const names[] = {
        [UINT32] = "uint32_t", [UINT64] = "uint64_t", [FLOAT] = "float", [DOUBLE] = "double"};
    state = seed * UINT64_C(0x9e3779b97f4a7c15);
    type = (const enum type[]){UINT32, UINT64, FLOAT, DOUBLE}[below(4)];
    depth = 2 + (below(3) == 0);
    has_scalar = false;
    const bool sums = below(4) == 0, may_overlap = below(5) != 0;
    const char *counter = counters[below(5)];
    choose_indexings(sums);

    printf("\n#undef T\n#define T %s\nstatic inline void body%u(", names[type], seed);
    for (int i = 0; i < ARRAYS; i++)
        printf("T *%s%c, ", may_overlap ? "" : "restrict ", 'a' + i);
    printf("const struct sizes *v)\n{\nconst long pitch = v->pitch, other = v->other_pitch;\n"
           "const %s n0 = v->lengths[0], n1 = v->lengths[1], n2 = v->lengths[2];\n",
           counter);
    loop(0, counter, sums);
    printf("}\nstatic void nest%u(void *const *x, const struct sizes *v)\n"
           "{\nbody%u(x[0], x[1], x[2], x[3], v);\n}\n#define NEST%u {nest%u, %u, %d, %d}\n",
           seed, seed, seed, seed, seed, type, may_overlap);
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    const unsigned first = (unsigned)strtoul(argv[1], NULL, 10),
                   count = (unsigned)strtoul(argv[2], NULL, 10);
    puts("#include \"testsuite/cc/nests.h\"\n"
         "#define least(x, y) ((x) < (y) ? (x) : (y))\n"
         "#ifdef TRACED\n#define nests traced_nests\n"
         "#define AT(array, index) (*(T *)touch(array + (index)))\n"
         "#else\n#define AT(array, index) array[index]\n#endif");
    for (unsigned seed = first; seed < first + count; seed++)
        write_nest(seed);
    printf("\nconst struct nest nests[] = {");
    for (unsigned seed = first; seed < first + count; seed++)
        printf("NEST%u, ", seed);
    puts("{0}};");
    return EXIT_SUCCESS;
}
