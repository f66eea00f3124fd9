/* The buffer is refilled only between lines, and every line in it has its ending,
   so the scanning needs no checks of bounds. */

#include "config.h"

#include "sim/read-requests.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 1 << 16, LONGEST_SHOWN = 200, NOT_A_DIGIT = 16 };

/* The words of DRAMsim3's own traces, in any case. It takes any other for a read, even "W". */
static const struct {
    const char *word;
    bool writes;
} operations[] = {{"READ", false},    {"WRITE", true},   {"P_MEM_RD", false}, {"P_MEM_WR", true},
                  {"P_FETCH", false}, {"IFETCH", false}, {"BOFF", true}};

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_blank(char c)
{
    return c == ' ' || c == '\t';
}

static bool ends_fields(char c)
{
    return ends_line(c) || c == '#';
}

static bool ends_word(char c)
{
    return is_blank(c) || ends_fields(c);
}

static void skip_blanks(struct request_reader *reader)
{
    while (is_blank(*reader->next))
        reader->next++;
}

static size_t word_length(const char *word)
{
    size_t length = 0;
    while (!ends_word(word[length]))
        length++;
    return length;
}

static struct place place_of_line(const struct request_reader *reader)
{
    if (reader->line_number <= UINT32_MAX)
        return (struct place){reader->name, (uint32_t)reader->line_number};
    return (struct place){
        arena_printf(reader->diag->text.arena, "%s:%" PRIu64, reader->name, reader->line_number)};
}

static bool is_showable(const char *line)
{
    for (size_t i = 0; !ends_line(line[i]); i++)
        if (i == LONGEST_SHOWN || ((unsigned char)line[i] < ' ' && line[i] != '\t'))
            return false;
    return true;
}

/* Says that the word at the reader's position should have been WANTED. */
static bool expected(struct request_reader *reader, const char *wanted)
{
    struct place place = place_of_line(reader);
    place.column = (uint32_t)(reader->next - reader->line) + 1;
    if (!is_showable(reader->line))
        return diag_error_at(reader->diag, place, "expected %s; is this a plain text trace?",
                             wanted);
    place.line_text = reader->line;
    const int length = (int)word_length(reader->next);
    if (length == 0)
        return diag_error_at(reader->diag, place, "expected %s before the end of the line", wanted);
    return diag_error_at(reader->diag, place, "expected %s, not '%.*s'", wanted, length,
                         reader->next);
}

/* Reads until the buffer has a whole line. False if there is no more, or on failure. */
static bool refill(struct request_reader *reader)
{
    char *const buffer = reader->buffer;
    size_t length = (size_t)(reader->end - reader->lines_end), whole = 0;
    memmove(buffer, reader->lines_end, length);
    while (whole == 0 && !reader->is_exhausted) {
        if (length == BUFFER_BYTES) {
            reader->line_number++;
            return diag_error_at(reader->diag, place_of_line(reader),
                                 "this line has over %d bytes; is this a plain text trace?",
                                 BUFFER_BYTES - 1);
        }
        const ssize_t got =
            TEMP_FAILURE_RETRY(read(reader->descriptor, buffer + length, BUFFER_BYTES - length));
        if (got < 0)
            return diag_error(reader->diag, "cannot read '%s': %s", reader->name, strerror(errno));
        length += (size_t)got;
        reader->is_exhausted = got == 0;
        if (reader->is_exhausted && length)
            buffer[length++] = '\n';
        for (whole = length; whole > 0 && !ends_line(buffer[whole - 1]);)
            whole--;
    }
    buffer[length] = '\0';
    reader->next = buffer;
    reader->lines_end = buffer + whole;
    reader->end = buffer + length;
    return whole > 0;
}

static bool pass_byte_order_mark(struct request_reader *reader)
{
    const struct file start = {reader->name, reader->next, (size_t)(reader->end - reader->next)};
    if (skip_prefix(start.bytes, BYTE_ORDER_MARK))
        reader->next += strlen(BYTE_ORDER_MARK);
    return file_check_encoding(&start, reader->diag);
}

static bool start_line(struct request_reader *reader)
{
    for (;;) {
        if (reader->next == reader->lines_end && !refill(reader))
            return false;
        const bool is_half_an_ending = reader->follows_return && *reader->next == '\n';
        reader->follows_return = false;
        if (!is_half_an_ending)
            break;
        reader->next++;
    }
    if (++reader->line_number == 1 && !pass_byte_order_mark(reader))
        return false;
    reader->line = reader->next;
    skip_blanks(reader);
    return true;
}

static void finish_line(struct request_reader *reader)
{
    while (!ends_line(*reader->next))
        reader->next++;
    reader->follows_return = *reader->next++ == '\r';
}

static unsigned digit_value(char c)
{
    const unsigned digit = (unsigned char)c - '0', letter = ((unsigned char)c | 0x20U) - 'a';
    if (digit < 10)
        return digit;
    return letter < 6 ? letter + 10 : NOT_A_DIGIT;
}

/* Moves on only if the whole word is a number of at most MOST. */
static inline bool read_number(struct request_reader *reader, unsigned base, uint64_t most,
                               uint64_t *number)
{
    const char *at = reader->next;
    if (base == 16 && at[0] == '0' && (at[1] == 'x' || at[1] == 'X'))
        at += 2;
    const char *const digits = at;
    uint64_t value = 0;
    for (unsigned digit; (digit = digit_value(*at)) < base; at++)
        if (__builtin_mul_overflow(value, base, &value) ||
            __builtin_add_overflow(value, digit, &value))
            return false;
    if (at == digits || !ends_word(*at) || value > most)
        return false;
    *number = value;
    reader->next = at;
    skip_blanks(reader);
    return true;
}

static bool read_operation(struct request_reader *reader, bool *writes)
{
    for (size_t i = 0; i < COUNT_OF(operations); i++) {
        const char *word = operations[i].word, *at = reader->next;
        for (; *word && (*word == *at || (*at >= 'a' && *word == *at - 'a' + 'A')); word++)
            at++;
        if (!*word && ends_word(*at)) {
            *writes = operations[i].writes;
            reader->next = at;
            skip_blanks(reader);
            return true;
        }
    }
    return false;
}

static bool read_fields(struct request_reader *reader, struct trace_request *request)
{
    if (!read_number(reader, 16, UINT64_MAX, &request->address))
        return expected(reader, "a hexadecimal address of up to 64 bits");
    if (!read_operation(reader, &request->writes))
        return expected(reader, "READ or WRITE");
    if (!read_number(reader, 10, reader->last_cycle, &request->cycle))
        return expected(reader,
                        arena_printf(reader->diag->text.arena, "a decimal cycle from 0 to %" PRIu64,
                                     reader->last_cycle));
    return ends_fields(*reader->next) || expected(reader, "nothing after the cycle");
}

bool requests_next(struct request_reader *reader, struct trace_request *request)
{
    while (start_line(reader)) {
        const bool has_request = !ends_fields(*reader->next);
        if (has_request && !read_fields(reader, request))
            return false;
        finish_line(reader);
        if (has_request)
            return true;
    }
    return false;
}

bool requests_open(struct request_reader *reader, const char *path, uint64_t last_cycle,
                   struct diagnostics *diag)
{
    const bool is_standard = strcmp(path, "-") == 0;
    char *buffer = arena_alloc(diag->text.arena, BUFFER_BYTES + 1, 1);
    *reader = (struct request_reader){
        .diag = diag,
        .name = is_standard ? "{standard input}" : path,
        .descriptor = is_standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC),
        .last_cycle = last_cycle,
        .buffer = buffer,
        .next = buffer,
        .lines_end = buffer,
        .end = buffer,
    };
    return reader->descriptor >= 0 ||
           diag_error(diag, "cannot read '%s': %s", path, strerror(errno));
}

void requests_close(struct request_reader *reader)
{
    if (reader->descriptor != STDIN_FILENO)
        close(reader->descriptor);
}
