/* The state from which an instruction runs. Lanes that must not run get inputs
   that would trap if they did: a zero divisor, or an address that is unmapped. */

#include "state.h"

enum { COUNTS = 8, LAYOUTS = 4 };

uint64_t mxcsr_of_mode(unsigned mode)
{
    enum { ROUNDING_SHIFT = 13, FTZ = 0x8000, DAZ = 0x40 };
    return MXCSR_DEFAULT | (mode & 3) << ROUNDING_SHIFT | (mode & 4 ? FTZ : 0) |
           (mode & 8 ? DAZ : 0);
}

void scramble(void *bytes, size_t size, uint64_t *seed)
{
    for (size_t offset = 0; offset < size; offset += 8)
        write_lane((uint8_t *)bytes + offset, 8, random_bits(seed));
}

/* One round for each count or flavour, and several times as many for memory's many layouts. */
unsigned rounds_of(const struct instruction *insn)
{
    unsigned rounds = has(insn, N) ? COUNTS : FLAVOURS;
    return has(insn, M) ? LAYOUTS * rounds : rounds;
}

static uint64_t choose_count(unsigned lanes, unsigned round, uint64_t *seed)
{
    const uint64_t counts[COUNTS] = {
        0, 1, random_below(seed, lanes), lanes - 1, lanes, lanes + 1, UINT64_C(1) << 32, UINT64_MAX,
    };
    return counts[round % COUNTS];
}

static uint64_t choose_stride(const struct instruction *insn, uint64_t *seed)
{
    const uint64_t lane = insn->lane_bytes;
    const uint64_t strides[] = {0, 1, lane, lane + 1, 3 * lane, WINDOW / insn->lanes};
    uint64_t stride = strides[random_below(seed, sizeof strides / sizeof *strides)];
    return random_below(seed, 2) ? stride : -stride;
}

static void choose_values(const struct instruction *insn, enum operand operand,
                          enum flavour flavour, struct state *state, uint64_t *seed)
{
    static uint64_t values[MAX_LANES];
    unsigned bits = 8 * insn->arguments[operand].lane_bytes;
    random_values(values, insn->lanes, insn->entry->sources, bits, flavour, seed);
    for (unsigned lane = 0; lane < insn->lanes; lane++)
        set_lane(insn, state, operand, lane, values[lane]);
}

/* One run of lanes, perhaps with gaps. Any single bit selects a lane. */
static void choose_mask(const struct instruction *insn, struct state *state, uint64_t *seed)
{
    unsigned first = random_below(seed, 2) ? 0 : random_below(seed, insn->lanes);
    unsigned end = random_below(seed, 2) ? insn->lanes : random_below(seed, insn->lanes);
    unsigned gaps = random_below(seed, 3);
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        uint64_t selected = lane >= first && lane < end && random_below(seed, gaps + 1) == 0;
        set_lane(insn, state, K, lane, selected << random_below(seed, 8 * insn->lane_bytes));
    }
}

/* A small span makes lanes collide, which shows their order. A large bias needs every bit. */
static void choose_indices(const struct instruction *insn, struct state *state, uint64_t *seed)
{
    unsigned factor = (unsigned)insn->arguments[W].number;
    unsigned span = random_below(seed, 2) ? 5 : (WINDOW - QWORD) / (factor + 1);
    int64_t bias = (int64_t)random_bits(seed) >> (insn->lane_bytes == DWORD ? 33 : 20);
    if (random_below(seed, 2))
        bias = -(int64_t)span / 2;
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        uint64_t index = (uint64_t)bias + random_below(seed, span);
        set_lane(insn, state, X, lane, lane_runs(insn, state, lane) ? index : random_bits(seed));
    }
}

static bool is_mapped(uint64_t offset, unsigned size)
{
    return offset < MEMORY && offset % PERIOD >= PAGE && offset % PERIOD + size <= PERIOD;
}

/* Moves the bytes that will be touched up against an unmapped page, across one, or anywhere. */
static void choose_address(const struct instruction *insn, unsigned layout, struct state *state,
                           const struct memory *memory, uint64_t *seed)
{
    uint64_t *base = &state->gpr[insn->arguments[M].number];
    uint64_t real = (uintptr_t)memory->real;
    unsigned size = access_bytes(insn);
    int64_t low = INT64_MAX, high = INT64_MIN;

    *base = 0;
    state->gpr[insn->address.index] = (uint64_t)(int32_t)random_bits(seed);
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        if (lane_runs(insn, state, lane)) {
            int64_t address = (int64_t)lane_address(insn, state, lane);
            low = address < low ? address : low;
            high = address + size > high ? address + size : high;
        }
    }
    if (low > high) {
        *base = real - lane_address(insn, state, 0);
        return;
    }

    unsigned extent = (unsigned)(high - low);
    const unsigned starts[LAYOUTS] = {
        PAGE,
        PERIOD - extent,
        PAGE + random_below(seed, WINDOW - extent + 1),
        has(insn, K) ? PERIOD - random_below(seed, extent) : PAGE + (WINDOW - extent) / 512 * 256,
    };
    *base = real + starts[layout] - (uint64_t)low;
    for (unsigned lane = 0; has(insn, K) && lane < insn->lanes; lane++) {
        if (!is_mapped(lane_address(insn, state, lane) - real, size))
            set_lane(insn, state, K, lane, 0);
    }
}

void avoid_traps(const struct instruction *insn, struct state *state)
{
    enum sources sources = insn->entry->sources;
    unsigned bits = 8 * insn->lane_bytes;
    if (sources != DIVISORS && sources != UDIVISORS)
        return;
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        int64_t divisor = extend_sign(get_lane(insn, state, B, lane), bits);
        bool overflows = divisor == -1 && get_lane(insn, state, A, lane) == sign_bit(bits);
        if (lane_runs(insn, state, lane) && (divisor == 0 || (overflows && sources == DIVISORS)))
            set_lane(insn, state, B, lane, 5);
    }
}

void choose_inputs(const struct instruction *insn, unsigned round, struct state *state,
                   const struct memory *memory, uint64_t *seed)
{
    scramble(state->gpr, sizeof state->gpr, seed);
    scramble(state->zmm[insn->arguments[F].number], sizeof *state->zmm, seed);
    state->flags = random_bits(seed) & FLAGS_KEPT;
    state->mxcsr = mxcsr_of_mode(random_below(seed, 2) ? random_below(seed, MODES) : 0);
    if (has(insn, N))
        state->gpr[insn->arguments[N].number] = choose_count(insn->lanes, round, seed);
    if (has(insn, S))
        state->gpr[insn->arguments[S].number] = choose_stride(insn, seed);

    /* What lies beyond a narrow operand must be ignored in a source and cleared in a result. */
    for (enum operand operand = D; operand <= K; operand++) {
        if (has(insn, operand))
            scramble(vector_of(insn, state, operand), VPU_BYTES, seed);
    }
    enum flavour flavour = has(insn, N) ? random_below(seed, FLAVOURS) : round % FLAVOURS;
    for (enum operand operand = V; operand <= C; operand++) {
        if (has(insn, operand))
            choose_values(insn, operand, flavour, state, seed);
    }
    avoid_traps(insn, state);

    if (has(insn, K))
        choose_mask(insn, state, seed);
    if (has(insn, X))
        choose_indices(insn, state, seed);
    if (has(insn, M))
        choose_address(insn, round * LAYOUTS / rounds_of(insn), state, memory, seed);
}
