/* RVU in plain scalar C, as doc/rvu.md describes it: read every source, then
   write the result. */

#include "state.h"

#include <xmmintrin.h>

static uint64_t gpr_of(const struct instruction *insn, const struct state *state,
                       enum operand operand)
{
    return state->gpr[insn->arguments[operand].number];
}

unsigned counted_lanes(const struct instruction *insn, const struct state *state)
{
    bool limited = has(insn, N) && gpr_of(insn, state, N) < insn->lanes;
    return limited ? (unsigned)gpr_of(insn, state, N) : insn->lanes;
}

bool lane_runs(const struct instruction *insn, struct state *state, unsigned lane)
{
    return lane < counted_lanes(insn, state) && (!has(insn, K) || get_lane(insn, state, K, lane));
}

unsigned access_bytes(const struct instruction *insn)
{
    return insn->arguments[has(insn, V) ? V : D].lane_bytes;
}

uint64_t lane_address(const struct instruction *insn, struct state *state, unsigned lane)
{
    uint64_t start = gpr_of(insn, state, M) + (uint64_t)insn->address.displacement +
                     state->gpr[insn->address.index] * insn->address.scale;
    if (insn->entry->action == REPEAT_MEMORY)
        return start;
    if (has(insn, X)) {
        int64_t index = extend_sign(get_lane(insn, state, X, lane), 8 * insn->lane_bytes);
        return start + (uint64_t)index * insn->arguments[W].number;
    }
    return start + lane * (has(insn, S) ? gpr_of(insn, state, S) : insn->lane_bytes);
}

static uint8_t *lane_memory(const struct instruction *insn, struct state *state,
                            struct memory *memory, unsigned lane)
{
    return &memory->model[lane_address(insn, state, lane) - (uintptr_t)memory->real];
}

static uint64_t lane_result(const struct instruction *insn, struct state *state,
                            struct memory *memory, unsigned lane)
{
    switch (insn->entry->action) {
    case LANES:
        return insn->entry->value(get_lane(insn, state, A, lane), get_lane(insn, state, B, lane),
                                  get_lane(insn, state, C, lane), 8 * insn->lane_bytes);
    case FOLDS:
        return get_lane(insn, state, A, lane);
    case NUMBER:
        return lane;
    case REPEAT:
        if (has(insn, F))
            return state->zmm[insn->arguments[F].number][0];
        return has(insn, G) ? gpr_of(insn, state, G) : insn->arguments[IMM].number;
    case FILL:
        return read_lane(&state->spill[insn->arguments[O].number + lane * insn->lane_bytes],
                         insn->lane_bytes);
    default:
        return read_lane(lane_memory(insn, state, memory, lane), access_bytes(insn));
    }
}

static void fold(const struct instruction *insn, uint64_t *values, unsigned count)
{
    unsigned bits = 8 * insn->lane_bytes;
    for (unsigned half = insn->lanes / 2; half > 0; half /= 2) {
        for (; count > half; count--) {
            uint64_t *upper = &values[count - 1], *lower = upper - half;
            *lower = low_bits(insn->entry->value(*lower, *upper, 0, bits), bits);
            *upper = 0;
        }
    }
}

static void write_vector(const struct instruction *insn, struct state *state, struct memory *memory)
{
    static uint64_t values[MAX_LANES];
    for (unsigned lane = 0; lane < insn->lanes; lane++)
        values[lane] = lane_runs(insn, state, lane) ? lane_result(insn, state, memory, lane) : 0;
    if (insn->entry->action == FOLDS)
        fold(insn, values, counted_lanes(insn, state));

    memset(vector_of(insn, state, D), 0, VPU_BYTES);
    for (unsigned lane = 0; lane < insn->lanes; lane++)
        set_lane(insn, state, D, lane, values[lane]);
}

static void write_memory(const struct instruction *insn, struct state *state, struct memory *memory)
{
    for (unsigned lane = 0; lane < insn->lanes; lane++) {
        if (lane_runs(insn, state, lane))
            write_lane(lane_memory(insn, state, memory, lane), access_bytes(insn),
                       get_lane(insn, state, V, lane));
    }
}

static void write_host(const struct instruction *insn, struct state *state)
{
    uint64_t lane = has(insn, J) ? gpr_of(insn, state, J) % insn->lanes : insn->arguments[P].number;
    uint64_t value = get_lane(insn, state, A, (unsigned)lane);
    if (has(insn, G)) {
        state->gpr[insn->arguments[G].number] = value;
    } else {
        state->zmm[insn->arguments[F].number][0] = value;
        state->zmm[insn->arguments[F].number][1] = 0;
    }
}

void run_model(const struct instruction *insn, struct state *state, struct memory *memory)
{
    _mm_setcsr((unsigned)state->mxcsr);
    if (has(insn, D))
        write_vector(insn, state, memory);
    else if (insn->entry->action == WRITE)
        write_memory(insn, state, memory);
    else if (insn->entry->action == EXTRACT)
        write_host(insn, state);
    else if (insn->entry->action == SPILL)
        memcpy(&state->spill[insn->arguments[O].number], vector_of(insn, state, V), insn->bytes);
    _mm_setcsr(MXCSR_DEFAULT);
}
