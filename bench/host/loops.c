/* Ordinary loops, each limited by something else. This file alone is probed. */

#include "loops.h"

#include <string.h>

enum { SIDE = 96, LONG_SIDE = 4000, RECORD = 32, LINKS = 200000 };

static void dot_product(struct data *data)
{
    double sum = 0;
    for (size_t i = 0; i < data->length; i++)
        sum += data->b[i] * data->c[i];
    data->a[0] = sum;
}

static void hash(struct data *data)
{
    const unsigned char *bytes = (const unsigned char *)data->b;
    uint64_t value = 1;
    for (size_t i = 0; i < data->length * sizeof(double); i++)
        value = (value ^ bytes[i]) * UINT64_C(0x100000001b3);
    memcpy(data->a, &value, sizeof value);
}

static void matrix_product(struct data *data)
{
    double *restrict a = data->a;
    const double *b = data->b, *c = data->c;
    for (size_t i = 0; i < SIDE; i++)
        for (size_t j = 0; j < SIDE; j++) {
            double sum = 0;
            for (size_t k = 0; k < SIDE; k++)
                sum += b[i * SIDE + k] * c[k * SIDE + j];
            a[i * SIDE + j] = sum;
        }
}

static void stencil(struct data *data)
{
    double *restrict a = data->a;
    const double *b = data->b;
    for (size_t i = 1, end = data->length - 1; i < end; i++)
        a[i] = (b[i - 1] + b[i] + b[i + 1]) * 0.33333;
}

static void divide(struct data *data)
{
    double *restrict a = data->a;
    for (size_t i = 0, end = data->length; i < end; i++)
        a[i] = data->b[i] / (data->c[i] + 3);
}

static void vector_sum(struct data *data)
{
    double *restrict a = data->a;
    const double *b = data->b, *c = data->c;
    for (size_t i = 0, end = data->length; i < end; i++)
        a[i] = b[i] + c[i];
}

static void scale(struct data *data)
{
    double *a = data->a;
    for (size_t i = 0, end = data->length; i < end; i++)
        a[i] *= 1.5;
}

static void sum_field(struct data *data)
{
    double sum = 0;
    for (size_t i = 0; i < data->length; i += RECORD)
        sum += data->b[i];
    data->a[0] = sum;
}

static void sum_columns(struct data *data)
{
    const size_t rows = data->length / LONG_SIDE;
    for (size_t column = 0; column < LONG_SIDE; column += LINE / sizeof(double)) {
        double sum = 0;
        for (size_t row = 0; row < rows; row++)
            sum += data->b[row * LONG_SIDE + column];
        data->a[column] = sum;
    }
}

static void walk_list(struct data *data)
{
    struct node {
        struct node *next;
        uint64_t visits;
    } *node = (struct node *)data->a;
    for (size_t i = 0; i < LINKS; i++, node = node->next)
        node->visits++;
    data->a = (double *)node;
}

static void gather(struct data *data)
{
    double sum = 0;
    for (size_t i = 0; i < data->length / 16; i++)
        sum += data->b[data->order[i]];
    data->a[0] = sum;
}

const struct loop loops[] = {
    {"dot-product", "in-cache", dot_product, 8 * KIB, 2000},
    {"hash", "in-cache", hash, 8 * KIB, 200},
    {"divide", "in-cache", divide, 8 * KIB, 4000},
    {"small-sum", "in-cache", vector_sum, 8 * KIB, 10000},
    {"matrix-product", "in-cache", matrix_product, sizeof(double[SIDE][SIDE]), 10},
    {"stencil", "in-cache", stencil, 128 * KIB, 500},
    {"medium-sum", "in-cache", vector_sum, MIB, 40},
    {"large-sum", "streaming", vector_sum, 128 * MIB, 1},
    {"scale", "streaming", scale, 256 * MIB, 1},
    {"large-dot-product", "streaming", dot_product, 128 * MIB, 1},
    {"field-sum", "strided", sum_field, 256 * MIB, 1},
    {"column-sums", "strided", sum_columns, 128 * MIB, 1},
    {"short-list", "latency-bound", walk_list, 256 * KIB, 5, LINKED},
    {"long-list", "latency-bound", walk_list, 256 * MIB, 1, LINKED},
    {"gather", "latency-bound", gather, 256 * MIB, 1, INDEXED},
    {NULL},
};

void warm(const struct loop *loop, struct data *data)
{
    loop->run(data);
}

void measured(const struct loop *loop, struct data *data)
{
    for (unsigned i = 0; i < loop->passes; i++)
        loop->run(data);
}
