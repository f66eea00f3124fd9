/* One layer of a neural network, y = relu(Wx + b), on AiM and on the host.

   Each of the 512 banks holds one row of W and has one accumulator, so one MAC_ABK gives
   512 elements of y. The weights are loaded once; after that only x, b and y move. */

#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { CHANNELS = 32, BANKS = 16, PASS = CHANNELS * BANKS, OUTPUTS = 2 * PASS, INPUTS = 1024 };

typedef uint16_t bf16;

static bf16 weights[OUTPUTS][INPUTS], x[INPUTS], bias[OUTPUTS], y[OUTPUTS];

static double widen(bf16 value)
{
    const uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

/* Of either sign, and between 1/16 and 1 in size. */
static void randomize(bf16 *values, size_t count)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        values[i] = (bf16)(0x3d80 + (state >> 16 & 0x81ff));
    }
}

/* Results come back from the mask's lowest bit up, and that bit is the last channel. */
static void load_weights(void)
{
    for (size_t i = 0; i < OUTPUTS; i++) {
        const size_t channel = CHANNELS - 1 - i / BANKS % CHANNELS, bank = i % BANKS;
        __asm__ volatile("AiM PUT_ROW $64, %3, %2, %1, %0"
                         :
                         : "r"(channel), "r"(bank), "r"(i / PASS), "m"(weights[i]));
    }
    __asm__ volatile("AiM EOC");
}

/* x is in GPRs 0 to 63, b in 64 to 127, and y in 128 to 191. */
static __attribute__((noinline)) void layer(void)
{
    __asm__ volatile("AiM PUT_GPR $64, %1, $0\n"
                     "AiM PUT_GPR $64, %2, $64\n"
                     "AiM WR_GB 64 0 0xffffffff\n"
                     "W CFR 2 3\n" /* the activation function is ReLU */
                     ".irp row, 0, 1\n"
                     "AiM WR_BIAS 64+32*\\row 0xffffffff\n"
                     "AiM MAC_ABK 64 0xffffffff \\row\n"
                     "AiM AF 0xffffffff\n"
                     "AiM RD_AF 128+32*\\row 0xffffffff\n"
                     ".endr\n"
                     "AiM GET_GPR $64, $128, %0"
                     : "=m"(y)
                     : "m"(x), "m"(bias));
}

/* The device adds in single precision, and rounds the sum to BF16's 8 bits. */
static int agrees(size_t output)
{
    double sum = widen(bias[output]);
    for (size_t i = 0; i < INPUTS; i++)
        sum += widen(weights[output][i]) * widen(x[i]);
    const double expected = sum > 0 ? sum : 0, error = widen(y[output]) - expected;
    const double allowed = expected / 256 + 1e-4;
    return -allowed <= error && error <= allowed;
}

int main(void)
{
    for (size_t i = 0; i < OUTPUTS; i++)
        randomize(weights[i], INPUTS);
    randomize(x, INPUTS);
    randomize(bias, OUTPUTS);
    load_weights();
    layer();

    int right = 0;
    for (size_t i = 0; i < OUTPUTS; i++)
        right += agrees(i);
    printf("%d of %d outputs agree with the host's\n", right, OUTPUTS);
    return right != OUTPUTS;
}
