/* SPDX-License-Identifier: MIT */
/* Text written into the caller's buffer. What does not fit is only counted. */

#ifndef LIBISA_WRITER_H
#define LIBISA_WRITER_H

#include <pim/error.h>
#include <stdbool.h>
#include <stddef.h>

struct writer {
    char *text;
    size_t size, length;
};

static inline struct writer writer_into(char *text, size_t size)
{
    return (struct writer){text, size};
}

static inline void write_char(struct writer *writer, char c)
{
    if (writer->length < writer->size)
        writer->text[writer->length] = c;
    writer->length++;
}

static inline void write_bytes(struct writer *writer, const char *bytes, size_t length)
{
    for (size_t i = 0; i < length; i++)
        write_char(writer, bytes[i]);
}

static inline void write_string(struct writer *writer, const char *string)
{
    while (*string)
        write_char(writer, *string++);
}

static inline void write_digits(struct writer *writer, uint64_t value, unsigned base)
{
    char digits[20];
    size_t count = 0;
    do
        digits[count++] = "0123456789abcdef"[value % base];
    while (value /= base);
    while (count)
        write_char(writer, digits[--count]);
}

static inline void write_signed(struct writer *writer, int64_t value)
{
    if (value < 0)
        write_char(writer, '-');
    write_digits(writer, value < 0 ? -(uint64_t)value : (uint64_t)value, 10);
}

/* Adds the NUL, and returns the length that the whole text has. */
static inline size_t write_end(struct writer *writer)
{
    if (writer->size)
        writer->text[writer->length < writer->size ? writer->length : writer->size - 1] = '\0';
    return writer->length;
}

void pim_set_error(struct pim_error *error, size_t column, const char *format, ...)
    __attribute__((format(printf, 3, 4), cold));

/* Fills in ERROR, unless it is NULL, and is false. */
#define pim_fail(...) (pim_set_error(__VA_ARGS__), pim_failure())

static inline bool pim_failure(void)
{
    return false;
}

#endif
