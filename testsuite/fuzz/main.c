/* A target's main. If libFuzzer is linked in, that takes over. Otherwise

       TARGET ROUNDS SEED...

   runs each seed, and then ROUNDS damaged copies of seeds: the same ones every time,
   with any compiler. It says how many were accepted. */

#include "config.h"

#include "testsuite/fuzz/fuzz.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

typedef int libfuzzer_callback(const uint8_t *bytes, size_t size);
int LLVMFuzzerRunDriver(int *argc, char ***argv, libfuzzer_callback *run) __attribute__((weak));
int fuzz_main(int argc, char **argv) __asm__("__wrap_main");

enum { MOST_CHANGES = 3, LONGEST_PIECE = 24 };

static size_t below(size_t count)
{
    static uint64_t state = 0x9e3779b97f4a7c15;
    state ^= state << 13;
    state ^= state >> 7;
    state ^= state << 17;
    return (state >> 16) % count;
}

/* Replaces REMOVED bytes at AT, or as many as there are. */
static void splice(struct text *text, size_t at, size_t removed, const char *bytes, size_t length)
{
    struct text result = {.arena = text->arena};
    const size_t rest = MIN(at + removed, text->length);
    text_append(&result, text_string(text), at);
    text_append(&result, bytes, length);
    text_append(&result, text_string(text) + rest, text->length - rest);
    *text = result;
}

/* Half of the changes keep the length, since a binary file rarely survives the others. */
static void damage(struct text *text, const struct file *other)
{
    static const char *const numbers[] = {"0", "-1", "65536", "4294967296", "9223372036854775807"};
    static const char *const fills[] = {"\0\0\0\0\0\0\0\0", "\xff\xff\xff\xff\xff\xff\xff\xff"};
    const size_t at = below(text->length + 1), from = below(other->length + 1);
    const size_t piece = 1 + below(LONGEST_PIECE), width = (size_t)1 << below(4);
    const char *number = numbers[below(COUNT_OF(numbers))];
    const char flipped = (char)(text_string(text)[at] ^ 1 << below(8));
    switch (below(6)) {
    case 0:
    case 1:
        splice(text, at, 1, &flipped, 1);
        break;
    case 2:
        splice(text, at - at % width, width, fills[below(COUNT_OF(fills))], width);
        break;
    case 3:
        splice(text, at, piece, "", 0);
        break;
    case 4:
        splice(text, at, 0, other->bytes + from, MIN(piece, other->length - from));
        break;
    default:
        splice(text, at + strcspn(text_string(text) + at, "0123456789"), 1, number, strlen(number));
    }
}

static bool run_damaged(const struct file *seeds, size_t count)
{
    struct arena arena = {0};
    struct text text = {.arena = &arena};
    const struct file *seed = &seeds[below(count)];
    text_append(&text, seed->bytes, seed->length);
    for (size_t changes = 1 + below(MOST_CHANGES); changes; changes--)
        damage(&text, &seeds[below(count)]);
    const bool is_accepted = fuzz_run((const uint8_t *)text_string(&text), text.length);
    arena_free(&arena);
    return is_accepted;
}

static void run_seeded(size_t rounds, char **paths, size_t count)
{
    struct arena arena = {0};
    struct diagnostics diag = {.tool = "fuzz", .text.arena = &arena};
    struct file *seeds = ARENA_NEW(&arena, struct file, count);
    size_t good_seeds = 0, good_copies = 0;
    for (size_t i = 0; i < count; i++) {
        REQUIRE(file_read(&arena, paths[i], &seeds[i], &diag), "%s", text_string(&diag.text));
        good_seeds += fuzz_run((const uint8_t *)seeds[i].bytes, seeds[i].length);
    }
    for (size_t round = 0; round < rounds; round++)
        good_copies += run_damaged(seeds, count);
    printf("accepted %zu of %zu seeds and %zu of %zu damaged copies\n", good_seeds, count,
           good_copies, rounds);
    arena_free(&arena);
}

static int run_for_libfuzzer(const uint8_t *bytes, size_t size)
{
    fuzz_run(bytes, size);
    return 0;
}

int fuzz_main(int argc, char **argv)
{
    fuzz_start();
    if (LLVMFuzzerRunDriver)
        return LLVMFuzzerRunDriver(&argc, &argv, run_for_libfuzzer);
    if (argc < 3) {
        fprintf(stderr, "usage: %s ROUNDS SEED...\n", argv[0]);
        return EXIT_FAILURE;
    }
    run_seeded(strtoul(argv[1], NULL, 10), argv + 2, (size_t)argc - 2);
    return EXIT_SUCCESS;
}
