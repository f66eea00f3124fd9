/* Writes random C programs, each a function around one loop or nest, for
   random-harness.c to run. Their behaviour is defined: integers wrap as unsigned,
   divisors are positive, and floats become integers only within range.

       random-loops FIRST-SEED COUNT */

#include "testsuite/cc/random.h"

#include <stdio.h>
#include <stdlib.h>

static const char *const type_names[] = {"int32_t",  "uint32_t", "int64_t",
                                         "uint64_t", "float",    "double"};

static uint64_t state;
static struct program program;
static bool in_inner, in_guard, is_nest, has_temporary;

static uint32_t below(uint32_t limit)
{
    return next_random(&state, limit);
}

#define ONE_OF(...)                                                                                \
    ((const char *const[]){                                                                        \
        __VA_ARGS__})[below(sizeof((const char *const[]){__VA_ARGS__}) / sizeof(char *))]

static enum type main_type(void)
{
    return program.layouts[0].type;
}

static const char *unsigned_name(enum type type)
{
    return type_names[type | 1];
}

static int choose_array(void)
{
    int array = (int)below(ARRAYS);
    while (program.layouts[array].walk == GUARDED && !in_guard)
        array = (array + 1) % ARRAYS;
    return array;
}

static void element(int array, bool stores)
{
    struct layout *layout = &program.layouts[array];
    const int offset = below(stores ? 8 : 3) ? 0 : (int)below(MOST_OFFSET + 1);
    const char *k = in_inner ? "k" : "0";
    layout->most_offset = offset > layout->most_offset ? offset : layout->most_offset;
    printf("%c[", 'a' + array);
    if (layout->walk == COLUMNS)
        printf("%s * pitch + i", k);
    else if (layout->walk == ROWS)
        printf("i * (rows + %d) + %s", MOST_OFFSET, k);
    else if (layout->walk == FORWARD && !stores && below(12) == 0)
        printf("m");
    else
        printf("%s", (const char *[]){"i", "n - 1 - i", "2 * i", "i * stride", "index[i]",
                                      "i"}[layout->walk]);
    printf(offset ? " + %d]" : "]", offset);
}

static void value(enum type type, int depth);

static void condition(int depth)
{
    const enum type type = below(4) ? main_type() : program.layouts[ARRAYS - 1].type;
    if (depth > 0 && below(5) == 0) {
        printf("(");
        condition(depth - 1);
        printf(" %s ", ONE_OF("&&", "||", "&"));
        condition(depth - 1);
        printf(")");
    } else if (below(7) == 0) {
        printf("%s", ONE_OF("(i & 1)", "(i < m)", "(i % 3 == 0)", "(seed > 5)", "(i != m)"));
    } else {
        printf("(");
        value(type, depth);
        printf(" %s ", ONE_OF("<", ">", "<=", ">=", "<", ">", "==", "!="));
        value(type, 0);
        printf(")");
    }
}

static void leaf(enum type type)
{
    const uint32_t kind = below(16);
    const int array = choose_array();
    const enum type from = kind >= 6   ? program.layouts[array].type
                           : kind >= 3 ? main_type()
                                       : INT32;
    const bool is_bounded = from >= FLOAT && type < FLOAT;
    printf(is_bounded ? "(%s)bounded(" : "(%s)(", type_names[type]);
    if (kind >= 6)
        element(array, false);
    else if (kind >= 3)
        printf("%s", kind == 3 ? "*scalar" : kind == 4 && has_temporary ? "t" : "x");
    else
        printf("%s", kind       ? ONE_OF("3", "100", "-7", "1", "0", "255", "seed")
                     : in_inner ? "k"
                                : "i");
    printf(")");
}

static void operation(enum type type, int depth, const char *before, const char *between,
                      const char *after)
{
    const char *operand_type = type < FLOAT ? unsigned_name(type) : type_names[type];
    printf("(%s)(%s(%s)", type_names[type], before, operand_type);
    value(type, depth - 1);
    if (between) {
        printf(" %s (%s)", between, operand_type);
        value(type, depth - 1);
    }
    printf("%s)", after);
}

static void integer_value(enum type type, int depth)
{
    const uint32_t kind = below(10);
    if (kind < 6) {
        operation(type, depth, "", ONE_OF("+", "-", "*", "+", "&", "|", "^"), "");
    } else if (kind == 6) {
        operation(type, depth, ONE_OF("~", "-", ""), NULL, ONE_OF(" << 3", " >> 5", " * 5", ""));
    } else {
        printf("(");
        value(type, depth - 1);
        if (kind == 7) {
            printf(" %s)", ONE_OF(">> 2", "/ 4", "% 8", ">> 31", "/ 7"));
            return;
        }
        printf(kind == 8 ? " >> (15 & " : below(2) ? " / (1 | 63 & " : " %% (1 | 63 & ");
        value(type, depth - 1);
        printf("))");
    }
}

static void value(enum type type, int depth)
{
    const uint32_t kind = depth <= 0 ? 0 : below(14);
    if (kind < 2) {
        leaf(type);
    } else if (kind == 2) {
        printf("(");
        condition(depth - 1);
        printf(" ? ");
        value(type, depth - 1);
        printf(" : ");
        value(type, depth - 1);
        printf(")");
    } else if (kind == 3) {
        printf("%s(", ONE_OF("MIN", "MAX"));
        value(type, depth - 1);
        printf(", ");
        value(type, 0);
        printf(")");
    } else if (type < FLOAT) {
        integer_value(type, depth);
    } else if (kind == 4) {
        operation(type, depth,
                  type == FLOAT ? ONE_OF("sqrtf(", "fabsf(", "-(") : ONE_OF("sqrt(", "fabs(", "-("),
                  NULL, ")");
    } else {
        operation(type, depth, "", ONE_OF("+", "-", "*", "+", "*", "/"), "");
    }
}

static void store(void)
{
    int array = choose_array();
    if (in_inner && program.layouts[array].walk < COLUMNS && below(2))
        array = 0;
    const enum type type = program.layouts[array].type;
    const uint64_t before = state;
    element(array, true);
    printf(" = ");
    if (below(3) == 0) {
        const uint64_t after = state;
        printf("(%s)", type < FLOAT ? unsigned_name(type) : type_names[type]);
        state = before;
        element(array, true);
        state = after;
        printf(" + (%s)", type < FLOAT ? unsigned_name(type) : type_names[type]);
    }
    value(type, 1 + (int)below(2));
    printf(";\n");
}

static void reduction(void)
{
    const enum type type = main_type() < FLOAT ? main_type() : INT32;
    if (main_type() < FLOAT && below(4) == 0) {
        printf("*scalar = (%s)*scalar + (%s)", unsigned_name(type), unsigned_name(type));
        value(type, 1);
        printf(";\n");
    } else if (below(3) == 0) {
        printf("{ const %s v = ", type_names[type]);
        value(type, 1);
        printf("; best = %s(best, v); }\n", ONE_OF("MIN", "MAX"));
    } else {
        printf("total %s= ", ONE_OF("+", "+", "+", "-", "^", "|", "*"));
        value(type, 1);
        printf(";\n");
    }
}

static void statement(int depth)
{
    const uint32_t kind = below(40);
    if (kind < 7 && depth > 0) {
        const bool was_guarded = in_guard, guards = below(4) == 0;
        printf("if (");
        if (guards)
            printf("i < m");
        else
            condition(1);
        printf(") {\n");
        in_guard |= guards;
        statement(depth - 1);
        in_guard = was_guarded;
        if (below(3) == 0) {
            printf("} else {\n");
            statement(depth - 1);
        }
        printf("}\n");
    } else if (kind < 13) {
        reduction();
    } else if (kind < 17) {
        printf("%s = ", kind < 15 || !has_temporary ? "last" : "t");
        value(main_type(), 1);
        printf(";\n");
    } else if (kind == 17 && below(3) == 0) {
        printf("%s", ONE_OF("if (a[0] > 250) break;\n", "x = last;\n", "if (i == m) break;\n",
                            "if (i == m) continue;\n"));
    } else {
        store();
    }
}

static void inner_loop(void)
{
    printf("%s {\n",
           ONE_OF("for (long k = 0; k < rows; k++)", "for (int k = 0; k < rows; k++)",
                  "for (int k = (int)rows - 1; k >= 0; k--)", "for (long k = 1; k < rows; k++)"));
    in_inner = true;
    if (below(4)) {
        printf(main_type() < FLOAT ? "t = (%s)t + " : "t += (%s)",
               main_type() < FLOAT ? unsigned_name(main_type()) : type_names[main_type()]);
        value(main_type(), 1);
        printf(";\n");
    }
    if (below(2))
        statement(1);
    in_inner = false;
    printf("}\n");
}

static void choose_layouts(void)
{
    static const enum walk flat[] = {FORWARD, FORWARD, FORWARD, FORWARD, FORWARD,
                                     FORWARD, FORWARD, FORWARD, FORWARD, BACKWARD,
                                     DOUBLED, STRIDED, INDEXED, GUARDED};
    static const enum walk nested[] = {FORWARD, COLUMNS, COLUMNS, ROWS};
    const enum type type = below(TYPES);
    for (int i = 0; i < ARRAYS; i++) {
        program.layouts[i].type = i == ARRAYS - 1 && below(2) ? below(TYPES) : type;
        program.layouts[i].walk = is_nest ? nested[below(4)] : flat[below(i ? 14 : 13)];
    }
}

static void write_program(unsigned seed)
{
    state = seed * UINT64_C(0x9e3779b97f4a7c15);
    program = (struct program){.seed = seed, .may_overlap = below(4) != 0};
    is_nest = below(5) == 0;
    choose_layouts();
    const char *type = type_names[main_type()],
               *counter = ONE_OF("int", "long", "size_t", "unsigned", "int");
    const enum type integer = main_type() < FLOAT ? main_type() : INT32;

    printf("\nstatic inline uint64_t body%u(", seed);
    for (int i = 0; i < ARRAYS; i++)
        printf("%s *%s%c, ", type_names[program.layouts[i].type],
               program.may_overlap ? "" : "restrict ", 'a' + i);
    printf("const struct arguments *v)\n{\n"
           "const %s n = v->n, m = v->m, stride = v->stride, pitch = v->pitch;\n"
           "const long rows = v->rows;\nconst int32_t *index = v->index, seed = v->seed;\n"
           "%s *scalar = v->scalar, x = seed, last = 9;\n%s total = 1;\n%s best = seed;\n%s i;\n",
           counter, type, unsigned_name(below(3) ? integer : INT64), type_names[integer], counter);
    printf("%s {\n",
           ONE_OF("for (i = 0; i < n; i++)", "for (i = 0; i < n; i++)", "for (i = 0; i != n; i++)",
                  "for (i = n; i-- > 0;)", "for (i = m; i < n; i++)",
                  "for (i = 0; i + 1 <= n; i += 2)", "for (i = 1; i < n; i++)"));
    has_temporary = false;
    if (is_nest || below(2)) {
        printf("%s t = ", type);
        value(main_type(), 1);
        printf(";\n");
        has_temporary = true;
    }
    for (uint32_t loops = is_nest ? 1 + (below(4) == 0) : 0; loops > 0; loops--)
        inner_loop();
    if (is_nest) {
        element(0, true);
        printf(" = t;\n");
    }
    for (uint32_t count = !is_nest + below(3); count > 0; count--)
        statement(2);
    printf("}\nreturn mix_%s(mix_integer(mix_integer(total, best), %s), last);\n}\n",
           main_type() < FLOAT ? "integer" : "float", ONE_OF("i", "0"));
    printf("static uint64_t program%u(const struct arguments *v)\n{\n"
           "return body%u(v->arrays[0], v->arrays[1], v->arrays[2], v->arrays[3], v);\n}\n"
           "#define PROGRAM%u {program%u, %u, %d, {",
           seed, seed, seed, seed, seed, program.may_overlap);
    for (int i = 0; i < ARRAYS; i++)
        printf("{%d, %d, %d}, ", program.layouts[i].type, program.layouts[i].walk,
               program.layouts[i].most_offset);
    printf("}}\n");
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    const unsigned first = (unsigned)strtoul(argv[1], NULL, 10),
                   count = (unsigned)strtoul(argv[2], NULL, 10);
    printf("#include \"random.h\"\n#include <math.h>\n"
           "#define MIN(a, b) ((a) < (b) ? (a) : (b))\n#define MAX(a, b) ((a) > (b) ? (a) : (b))\n"
           "#define bounded(x) MIN(MAX(x, 0), 30000)\n");
    for (unsigned seed = first; seed < first + count; seed++)
        write_program(seed);
    printf("\nconst struct program programs[] = {");
    for (unsigned seed = first; seed < first + count; seed++)
        printf("PROGRAM%u, ", seed);
    printf("{0}};\n");
    return EXIT_SUCCESS;
}
