/* Writes a random program with virtual registers, and works out what it must print.

       random-registers SEED VAULTS REGISTERS VPU-BYTES PROGRAM.s EXPECTED

   The program is a list of operations, which is both printed and interpreted. It has
   loops, branches, macros, mixed sizes and a few registers that it names itself. */

#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FUNCTIONS = 12,
    MOST_VALUES = 40,
    MOST_LANES = 2048,
    MOST_DEPTH = 3,
    MOST_OPERATIONS = 4096
};
enum { MEMORY_LANES = 2 * MOST_LANES };

enum kind { LOAD, STORE, ADD, MULTIPLY, SELECT, WIDEN, NARROW, COUNT, REPEAT, SKIP, LABEL };

struct operation {
    enum kind kind;
    uint32_t bytes, d, a, b, c;
    uint32_t number; /* a lane of memory, a trip count, or the operation to jump to */
    uint32_t depth;  /* whose counter it uses */
};

/* For each value: how many bytes of it may be read, and how few may be written. */
struct knowledge {
    uint32_t written[MOST_VALUES], least[MOST_VALUES];
};

static uint64_t seed;
static uint32_t vaults, registers, vpu_bytes;
static uint32_t value_count, named_count, size_count; /* the first values are real registers */
static struct operation operations[MOST_OPERATIONS];
static uint32_t count;

static uint32_t below(uint32_t limit)
{
    seed = seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (uint32_t)((seed >> 32) * limit >> 32);
}

static uint32_t add(struct operation operation)
{
    if (count == MOST_OPERATIONS)
        abort();
    operations[count] = operation;
    return count++;
}

static uint32_t random_size(void)
{
    uint32_t widest = 4 * MOST_LANES;
    while (widest > vaults * vpu_bytes)
        widest /= 2;
    const uint32_t bytes = widest >> below(size_count);
    return bytes < 16 ? 16 : bytes;
}

static bool find_source(const struct knowledge *known, uint32_t bytes, uint32_t *value)
{
    for (int tries = 0; tries < 20; tries++) {
        *value = below(value_count);
        if (known->written[*value] >= bytes || (known->written[*value] && bytes <= vpu_bytes))
            return true;
    }
    return false;
}

static void add_arithmetic(struct knowledge *known)
{
    struct operation next = {(enum kind)below(COUNT), random_size(), below(value_count)};
    next.number = below(MOST_LANES);
    if (next.kind == SELECT && registers < 4)
        next.kind = ADD;
    if (!find_source(known, next.kind == WIDEN ? next.bytes / 2 : next.bytes, &next.a) ||
        !find_source(known, next.bytes, &next.b) || !find_source(known, next.bytes, &next.c))
        next.kind = LOAD;
    const uint32_t written = next.kind == NARROW ? next.bytes / 2 : next.bytes;
    if (next.kind != STORE && written < known->least[next.d])
        return;
    if (next.kind != STORE)
        known->written[next.d] = written;
    add(next);
}

static void add_sequence(struct knowledge *known, uint32_t depth);

static void add_loop(struct knowledge *known, uint32_t depth)
{
    struct knowledge inside = *known;
    memcpy(inside.least, known->written, sizeof(inside.least));
    add((struct operation){COUNT, .number = 1 + below(3), .depth = depth});
    const uint32_t top = add((struct operation){LABEL});
    add_sequence(&inside, depth + 1);
    add((struct operation){REPEAT, .number = top, .depth = depth});
    memcpy(known->written, inside.written, sizeof(known->written));
}

static void add_branch(struct knowledge *known, uint32_t depth)
{
    struct knowledge inside = *known;
    const uint32_t skip = add((struct operation){SKIP, .depth = below(MOST_DEPTH)});
    add_sequence(&inside, depth + 1);
    operations[skip].number = add((struct operation){LABEL});
    for (uint32_t i = 0; i < value_count; i++)
        if (inside.written[i] < known->written[i])
            known->written[i] = inside.written[i];
}

static void add_sequence(struct knowledge *known, uint32_t depth)
{
    for (uint32_t left = depth ? 2 + below(10) : 40; left; left--) {
        const uint32_t choice = depth < MOST_DEPTH ? below(16) : 2;
        if (choice == 0)
            add_loop(known, depth);
        else if (choice == 1)
            add_branch(known, depth);
        else
            add_arithmetic(known);
    }
}

static void make_function(void)
{
    struct knowledge known = {0};
    named_count = below(3) ? below(2) : registers;
    named_count = named_count < MOST_VALUES / 2 ? named_count : 0;
    value_count = named_count + 2 + below(MOST_VALUES - 1 - named_count);
    size_count = 1 + below(8);
    count = 0;
    for (uint32_t i = 0; i < value_count; i++) {
        known.written[i] = below(4) ? random_size() : 0;
        if (known.written[i])
            add((struct operation){LOAD, known.written[i], i, .number = below(MOST_LANES)});
    }
    add_sequence(&known, 0);
    /* Adding each value into memory lets none of them hide another. */
    for (uint32_t i = 0; i < value_count; i++) {
        const uint32_t bytes = known.written[i], lane = below(MOST_LANES);
        if (!bytes)
            continue;
        add((struct operation){LOAD, bytes, MOST_VALUES, .number = lane});
        add((struct operation){ADD, bytes, MOST_VALUES, MOST_VALUES, i});
        add((struct operation){STORE, bytes, .a = MOST_VALUES, .number = lane});
    }
}

static void print_value(FILE *file, const char *before, uint32_t value, uint32_t bytes)
{
    if (value < named_count)
        fprintf(file, "%sV_0_R%" PRIu32 "b_%" PRIu32, before, 8 * bytes, value);
    else
        fprintf(file, "%sVR%" PRIu32, before, value);
}

static void print_arithmetic(FILE *file, const struct operation *at)
{
    static const char *const names[] = {"LOAD_DWORD",    "STORE_DWORD", "VADD_DWORD",  "VMUL_DWORD",
                                        "VSELECT_DWORD", "VZEXT_QWORD", "VTRUNC_QWORD"};
    if (at->kind == MULTIPLY)
        fprintf(file, "\tmultiply %" PRIu32 ", ", at->bytes);
    else
        fprintf(file, "\tPIM_%" PRIu32 "B_%s ", at->bytes, names[at->kind]);
    if (at->kind == STORE)
        fprintf(file, "[rdi+4*%" PRIu32 "]", at->number);
    else
        print_value(file, "", at->d, at->kind == NARROW ? at->bytes / 2 : at->bytes);
    if (at->kind == LOAD)
        fprintf(file, ", [rdi+4*%" PRIu32 "]", at->number);
    else
        print_value(file, ", ", at->a, at->kind == WIDEN ? at->bytes / 2 : at->bytes);
    if (at->kind >= ADD && at->kind <= SELECT)
        print_value(file, ", ", at->b, at->bytes);
    if (at->kind == SELECT)
        print_value(file, ", ", at->c, at->bytes);
    fputc('\n', file);
}

static void print_function(FILE *file, int function)
{
    fprintf(file, "f%d:\tmov r8d, 0; mov r9d, 1; mov r10d, 0\n", function);
    for (uint32_t i = 0; i < count; i++) {
        const struct operation *at = &operations[i];
        const uint32_t counter = 8 + at->depth;
        if (at->kind == COUNT)
            fprintf(file, "\tmov r%" PRIu32 "d, %" PRIu32 "\n", counter, at->number);
        else if (at->kind == REPEAT)
            fprintf(file, "\tdec r%" PRIu32 "d; jnz .L%d_%" PRIu32 "\n", counter, function,
                    at->number);
        else if (at->kind == SKIP)
            fprintf(file, "\ttest r%" PRIu32 "d, 1; jnz .L%d_%" PRIu32 "\n", counter, function,
                    at->number);
        else if (at->kind == LABEL)
            fprintf(file, ".L%d_%" PRIu32 ":", function, i);
        else
            print_arithmetic(file, at);
    }
    fputs("\tret\n", file);
}

static void compute(const struct operation *at, uint32_t *memory)
{
    static uint32_t values[MOST_VALUES + 1][MOST_LANES];
    const uint32_t *a = values[at->a], *b = values[at->b], *c = values[at->c];
    uint32_t result[MOST_LANES] = {0};
    if (at->kind == STORE) {
        memcpy(memory + at->number, a, at->bytes);
        return;
    }
    for (uint32_t i = 0; i < at->bytes / (at->kind == NARROW ? 8 : 4); i++)
        result[i] = at->kind == LOAD       ? memory[at->number + i]
                    : at->kind == ADD      ? a[i] + b[i]
                    : at->kind == MULTIPLY ? a[i] * b[i]
                    : at->kind == SELECT   ? (a[i] ? b[i] : c[i])
                    : at->kind == WIDEN    ? (i % 2 ? 0 : a[i / 2])
                                           : a[2 * i];
    memcpy(values[at->d], result, sizeof(result));
}

static void interpret(FILE *file)
{
    uint32_t memory[MEMORY_LANES], counters[MOST_DEPTH] = {0, 1, 0};
    for (uint32_t i = 0; i < MEMORY_LANES; i++)
        memory[i] = i * 2654435761U;
    for (uint32_t i = 0; i < count; i++) {
        const struct operation *at = &operations[i];
        uint32_t *counter = &counters[at->depth];
        if (at->kind < COUNT)
            compute(at, memory);
        else if (at->kind == COUNT)
            *counter = at->number;
        else if (at->kind == REPEAT ? --*counter : at->kind == SKIP && *counter % 2)
            i = at->number;
    }
    fwrite(memory, sizeof(memory), 1, file);
}

static const char prologue[] = ".intel_syntax noprefix\n"
                               ".macro multiply bytes, d, a, b\n"
                               "\tPIM_\\bytes\\()B_VMUL_DWORD \\d, \\a, \\b\n"
                               ".endm\n"
                               ".globl main\n"
                               "main:\tpush rbx\n";

/* Fills the memory, calls the function and writes the memory out. */
static void print_call(FILE *file, int function)
{
    fprintf(file,
            "\tlea rdi, [rip+memory]; xor ecx, ecx\n"
            "1:\timul eax, ecx, -1640531535; mov [rdi+4*rcx], eax; inc ecx; cmp ecx, %d; jb 1b\n"
            "\tcall f%d\n"
            "\tmov rsi, rdi; mov edi, 1; mov edx, %d; call write@PLT\n",
            MEMORY_LANES, function, 4 * MEMORY_LANES);
}

int main(int argc, char **argv)
{
    if (argc != 7)
        return EXIT_FAILURE;
    seed = strtoull(argv[1], NULL, 10);
    vaults = (uint32_t)strtoul(argv[2], NULL, 10);
    registers = (uint32_t)strtoul(argv[3], NULL, 10);
    vpu_bytes = (uint32_t)strtoul(argv[4], NULL, 10);
    FILE *program = fopen(argv[5], "w"), *expected = fopen(argv[6], "wb");
    if (!program || !expected)
        abort();

    fputs(prologue, program);
    for (int function = 0; function < FUNCTIONS; function++)
        print_call(program, function);
    fprintf(program, "\txor eax, eax; pop rbx; ret\n.lcomm memory, %d\n", 4 * MEMORY_LANES);
    for (int function = 0; function < FUNCTIONS; function++) {
        make_function();
        print_function(program, function);
        interpret(expected);
    }
    return fclose(program) | fclose(expected) ? EXIT_FAILURE : EXIT_SUCCESS;
}
