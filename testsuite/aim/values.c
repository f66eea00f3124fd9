/* Runs each AiM command beside a plain copy of the device, and compares all of the copy
   afterwards. The data are small integers, so that sums are exact in any order. */

#include <fenv.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* The copy has two channels: 31 and 29, which are the mask 5. It has rows 0 and 1. */
enum { CHANNELS = 2, BANKS = 16, ROWS = 2, LANES = 16, ROW = 1024, GPRS = 64 };

static uint16_t gprs[GPRS * LANES], banks[CHANNELS][BANKS][ROWS][ROW], buffers[CHANNELS][ROW];
static double sums[CHANNELS][BANKS];

#define EACH(i, count) for (size_t i = 0; (i) < (count); (i)++)
#define EACH_BANK(c, b)                                                                            \
    EACH(c, CHANNELS)                                                                              \
        EACH(b, BANKS)
#define DO(text) __asm__ volatile(text)
#define CHECK(text)                                                                                \
    do {                                                                                           \
        DO(text);                                                                                  \
        compare(text);                                                                             \
    } while (0)

static size_t units(size_t count)
{
    return count * LANES;
}

static double widen(uint16_t value)
{
    const uint32_t bits = (uint32_t)value << 16;
    float result;
    memcpy(&result, &bits, sizeof result);
    return result;
}

static uint16_t narrow(double value)
{
    int exponent = 0;
    frexp(value, &exponent);
    const int last_place = (exponent < -125 ? -125 : exponent) - 8;
    const float rounded = (float)ldexp(nearbyint(ldexp(value, -last_place)), last_place);
    uint32_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    return isnan(value) ? 0x7fc0 : (uint16_t)(bits >> 16);
}

static void require(int is_right, const char *what)
{
    if (is_right)
        return;
    printf("wrong: %s\n", what);
    exit(1);
}

static void randomize(uint16_t *values, size_t count)
{
    static uint32_t state = 1;
    EACH(i, count) {
        state = state * 1664525 + 1013904223;
        values[i] = narrow((int)(state >> 26) - 32);
    }
}

static void put_gprs(void)
{
    __asm__ volatile("AiM PUT_GPR $64, %0, $0" : : "m"(gprs));
}

static void compare(const char *command)
{
    uint16_t got[ROW];
    __asm__ volatile("AiM GET_GPR $64, $0, %0" : "=m"(got));
    require(memcmp(got, gprs, sizeof got) == 0, command);
    EACH_BANK(c, b)
        EACH(row, ROWS) {
            __asm__ volatile("AiM GET_ROW $64, %3, %2, %1, %0"
                             : "=m"(got)
                             : "r"(31 - 2 * c), "r"(b), "r"(row));
            require(memcmp(got, banks[c][b][row], sizeof got) == 0, command);
        }
    __asm__ volatile("AiM RD_MAC 100 7\nAiM GET_GPR $3, $100, %0" : "=m"(got));
    EACH_BANK(c, b)
        require(got[units(2 * c) + b] == narrow(sums[c][b]) && got[LANES + b] == 0, command);
}

static void check_moves(void)
{
    randomize(gprs, ROW);
    put_gprs();
    EACH_BANK(c, b)
        EACH(row, ROWS) {
            randomize(banks[c][b][row], ROW);
            __asm__ volatile("AiM PUT_ROW $64, %3, %2, %1, %0"
                             :
                             : "r"(31 - 2 * c), "r"(b), "r"(row), "m"(banks[c][b][row]));
        }
    CHECK("AiM SYNC\nW MEM 31 0 0\nR MEM 31 0 0\nW GPR 0\nR GPR 0\nR CFR 0 1\nAiM EOC");

    EACH(c, CHANNELS)
        EACH(i, LANES)
            banks[c][3][1][i] = gprs[units(7) + i];
    CHECK("AiM WR_SBK 7 5 3 1");
    EACH(b, BANKS)
        EACH(i, LANES)
            banks[1][b][0][i] = gprs[units(9) + i];
    CHECK("AiM WR_ABK 9 4 0");
    EACH(c, CHANNELS)
        EACH(i, LANES)
            gprs[units(20 + c) + i] = banks[c][6][1][i];
    CHECK("AiM RD_SBK 20 5 6 1");

    EACH(c, CHANNELS) {
        EACH(i, ROW)
            buffers[c][i] = i < units(5) ? banks[c][2][0][i] : gprs[i];
        EACH(i, units(63))
            banks[c][15][1][i] = buffers[c][i];
    }
    CHECK("AiM WR_GB 64 0 5\nAiM COPY_BKGB 5 5 2 0\nAiM COPY_GBBK 63 5 15 1");
}

static void check_sums(void)
{
    EACH_BANK(c, b)
        sums[c][b] = widen(gprs[units(30 + c) + b]);
    CHECK("AiM WR_BIAS 30 5");
    EACH_BANK(c, b)
        EACH(i, ROW)
            sums[c][b] += widen(banks[c][b][1][i]) * widen(buffers[c][i]);
    CHECK("AiM MAC_ABK 64 5 1");
    EACH(i, units(3))
        sums[1][9] += widen(banks[1][9][0][i]) * widen(buffers[1][i]);
    CHECK("AiM MAC_SBK 3 4 9 0");

    DO("W CFR 0 1");
    EACH_BANK(c, b)
        EACH(i, b % 2 ? 0 : units(40))
            sums[c][b] += widen(banks[c][b][0][i]) * widen(banks[c][b + 1][0][i]);
    CHECK("AiM MAC_ABK 40 5 0");
    EACH(i, units(8))
        sums[0][5] += widen(banks[0][5][1][i]) * widen(banks[0][4][1][i]);
    CHECK("AiM MAC_SBK 8 1 5 1");
}

static void multiply(size_t groups, size_t row, size_t count)
{
    EACH(c, CHANNELS)
        EACH(g, groups)
            EACH(i, count)
                banks[c][4 * g + 2][row][i] =
                    narrow(widen(banks[c][4 * g][row][i]) * widen(banks[c][4 * g + 1][row][i]));
}

static void check_elements(void)
{
    multiply(4, 0, units(50));
    CHECK("AiM EWMUL 50 5 0");
    multiply(1, 1, ROW);
    CHECK("W CFR 1 0\nAiM EWMUL 64 5 1");
    EACH(i, units(6))
        gprs[units(2) + i] = narrow(widen(gprs[units(2) + i]) + widen(gprs[units(40) + i]));
    CHECK("AiM EWADD 6 2 40");

    /* Rounding down would make the sum of opposites negative. */
    EACH(i, LANES)
        gprs[i] = gprs[LANES + i] ^ 0x8000;
    put_gprs();
    memset(gprs, 0, LANES * sizeof *gprs);
    fesetround(FE_DOWNWARD);
    DO("AiM EWADD 1 0 1");
    fesetround(FE_TONEAREST);
    compare("a sum in the host's rounding mode");
}

/* The table is the square of each whole number from -8 to 7. */
static double activate(size_t function, double x)
{
    const double inside = fmin(fmax(x, -8), 7), whole = trunc(inside);
    const double gate = 2 * sqrt(2 / acos(-1)) * (x + 0.044715 * pow(x, 3));
    const double finite = fmax(x, -1e300);
    const double results[] = {1 / (1 + exp(-x)),
                              tanh(x),
                              finite / (1 + exp(-gate)),
                              x > 0 ? x : 0,
                              x > 0 ? x : x / 100,
                              finite / (1 + exp(-x)),
                              x,
                              whole * whole + (2 * whole + (x < 0 ? -1 : 1)) * (inside - whole)};
    return isnan(x) ? x : (float)results[function];
}

/* Every function of every BF16 value. */
static void check_activations(void)
{
    uint16_t inputs[512], got[8][512];
    EACH(i, LANES)
        gprs[i] = narrow(pow((double)i - 8, 2));
    put_gprs();
    DO("AiM WR_AFLUT 1");
    EACH(block, 128) {
        EACH(i, 512)
            inputs[i] = (uint16_t)(512 * block + i);
        __asm__ volatile("AiM PUT_GPR $32, %0, $0\nAiM WR_BIAS 0 0xffffffff" : : "m"(inputs));
        DO(".irp f, 0, 1, 2, 3, 4, 5, 6, 7\n"
           "W CFR 2 \\f\nAiM AF 0xffffffff\nAiM RD_AF 32*\\f 0xffffffff\n.endr");
        __asm__ volatile("AiM GET_GPR $256, $0, %0" : "=m"(got));
        EACH(function, 8)
            EACH(i, 512)
                require(got[function][i] == narrow(activate(function, widen(inputs[i]))), "AiM AF");
    }
}

int main(void)
{
    check_moves();
    check_sums();
    check_elements();
    check_activations();
    return 0;
}
