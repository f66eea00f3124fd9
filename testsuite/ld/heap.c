/* Large blocks start in vault 0, and remain the C library's. Its arguments are the
   bytes in a sweep of the vaults and the number of banks. */

#include <assert.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { LARGE = 300000, KINDS = 6, SLOTS = 12, THREADS = 3, ROUNDS = 300 };

static size_t sweep, banks;

static unsigned char *placed(void *block)
{
    assert(block && (uintptr_t)block % sweep == 0);
    return block;
}

static bool is_all(const unsigned char *block, size_t bytes, unsigned char value)
{
    return !bytes || (block[0] == value && memcmp(block, block + 1, bytes - 1) == 0);
}

static unsigned char *allocate(size_t kind, size_t bytes)
{
    void *block = NULL;
    switch (kind % KINDS) {
    case 0:
        return placed(malloc(bytes));
    case 1:
        block = calloc(bytes, 1);
        assert(is_all(placed(block), bytes, 0));
        return block;
    case 2:
        return placed(realloc(malloc(10), bytes));
    case 3:
        return placed(aligned_alloc(64, bytes));
    case 4:
        return placed(memalign(4096, bytes));
    default:
        assert(posix_memalign(&block, 32, bytes) == 0);
        return placed(block);
    }
}

static void check_stagger(void)
{
    unsigned char *blocks[KINDS];
    for (size_t i = 0; i < KINDS; i++) {
        blocks[i] = allocate(i, LARGE);
        assert(!i || ((uintptr_t)blocks[i] - (uintptr_t)blocks[i - 1]) / sweep % banks != 0);
    }
    for (size_t i = 0; i < KINDS; i++)
        free(blocks[i]);
}

/* Each block is filled to its usable end, so an overlap would show in another. */
static void *churn(void *seed)
{
    unsigned char *blocks[SLOTS] = {0};
    size_t sizes[SLOTS] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        const size_t i = (size_t)rand_r(seed) % SLOTS, kind = (size_t)rand_r(seed),
                     bytes = (128 << 10) + (size_t)rand_r(seed) % LARGE;
        const unsigned char mark = (unsigned char)(i + 1);
        assert(is_all(blocks[i], sizes[i], mark));
        if (round % 2) {
            blocks[i] = placed(realloc(blocks[i], bytes));
            assert(is_all(blocks[i], bytes < sizes[i] ? bytes : sizes[i], mark));
        } else {
            free(blocks[i]);
            blocks[i] = allocate(kind, bytes);
        }
        sizes[i] = malloc_usable_size(blocks[i]);
        assert(sizes[i] >= bytes);
        memset(blocks[i], mark, sizes[i]);
    }
    for (size_t i = 0; i < SLOTS; i++)
        free(blocks[i]);
    return NULL;
}

static void check_threads_and_fork(void)
{
    pthread_t threads[THREADS];
    unsigned seeds[THREADS + 1] = {1, 2, 3, 4};
    for (size_t i = 0; i < THREADS; i++)
        assert(pthread_create(&threads[i], NULL, churn, &seeds[i]) == 0);
    const pid_t child = fork();
    churn(&seeds[THREADS]);
    if (child == 0)
        _exit(EXIT_SUCCESS);
    int status = 1;
    assert(waitpid(child, &status, 0) == child && status == 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

static void check_getline(void)
{
    static char text[3 * LARGE];
    memset(text, 'x', sizeof text);
    FILE *stream = fmemopen(text, sizeof text, "r");
    size_t bytes = LARGE;
    char *line = malloc(bytes);
    assert(getline(&line, &bytes, stream) == sizeof text && memcmp(line, text, sizeof text) == 0);
    free(line);
    fclose(stream);
}

static void check_laziness(void)
{
    enum { SPARSE = 64 << 20 };
    struct rusage before, after;
    getrusage(RUSAGE_SELF, &before);
    unsigned char *block = placed(calloc(SPARSE, 1));
    block[SPARSE / 2] = 1;
    block = placed(realloc(block, 2 * (size_t)SPARSE));
    getrusage(RUSAGE_SELF, &after);
    assert(block[SPARSE / 2] == 1 && after.ru_maxrss - before.ru_maxrss < SPARSE / 1024 / 4);
    free(block);
}

static void check_failures(void)
{
    static volatile size_t most = SIZE_MAX;
    void *block = malloc(LARGE);
    for (size_t divisor = 1; divisor <= 4; divisor++) {
        errno = 0;
        assert(!malloc(most / divisor) && errno == ENOMEM);
        assert(!calloc(most / divisor, 4) && !realloc(block, most / divisor));
        assert(posix_memalign(&block, 64, most / divisor) == ENOMEM);
    }
    assert(posix_memalign(&block, 24, LARGE) == EINVAL);
    free(block);
    assert(posix_memalign(&block, 1 << 20, LARGE) == 0 && (uintptr_t)block % (1 << 20) == 0);
    free(block);
}

int main(int argc, char **argv)
{
    assert(argc == 3);
    sweep = strtoul(argv[1], NULL, 0);
    banks = strtoul(argv[2], NULL, 0);
    /* Freeing the first, mapped, blocks makes the C library cut the next from its heap. */
    check_stagger();
    check_stagger();
    check_laziness();
    check_getline();
    check_failures();
    check_threads_and_fork();
    assert(mallinfo2().hblkhd == 0);
}
