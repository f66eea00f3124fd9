/* Makes the simulator's code for each entry (sim/runtime/meaning.h). An expression
   becomes a loop over lanes, once for each lane type, in which every operand is a
   variable of its own name. The C compiler then vectorises the loop. */

#include "config.h"

#include "isagen/emit.h"

#include <inttypes.h>
#include <string.h>

const char *emit_c_type(struct arena *arena, enum pim_number_class class, unsigned bytes)
{
    if (class == PIM_FLOAT)
        return bytes == sizeof(float) ? "float" : bytes == sizeof(double) ? "double" : NULL;
    return arena_printf(arena, "%sint%u_t", class == PIM_UNSIGNED ? "u" : "", 8 * bytes);
}

static bool add_operand(struct loop *loop, const struct pim_operand *operand, size_t position,
                        const struct pim_lane_type *lane)
{
    const char *name = operand->variable;
    const char *type = emit_c_type(loop->setup.arena, operand->writes ? lane->result : lane->source,
                                   operand->half ? lane->bytes / 2U : lane->bytes);
    const enum pim_operand_kind kind = operand->type->kind;
    if (!type || operand->optional || kind == PIM_HOST_MEMORY ||
        (operand->writes && kind != PIM_VECTOR))
        return false;

    if (kind != PIM_VECTOR) {
        /* What is not as wide as a lane is a number of its own, not a lane's bits. */
        if (kind != PIM_HOST_XMM && !operand->type->lane_sized)
            type = "int64_t";
        text_printf(&loop->setup, "    const %s %s = *(const %s *)execution_->operands[%zu];\n",
                    type, name, type, position);
        return true;
    }
    text_printf(&loop->setup, "    %s *const %s_lanes_ = execution_->operands[%zu];\n", type, name,
                position);
    if (operand->reads)
        text_printf(&loop->reads, "        %s %s = %s_lanes_[LANE_INDEX];\n", type, name, name);
    else
        text_printf(&loop->reads, "        %s %s = 0;\n", type, name);
    if (operand->writes)
        text_printf(&loop->writes, "        %s_lanes_[LANE_INDEX] = %s;\n", name, name);
    return true;
}

static const struct pim_operand *build_issued_loop(struct loop *loop,
                                                   const struct pim_opcode *opcode,
                                                   const struct pim_lane_type *lane)
{
    for (size_t i = 0; i < opcode->format->operand_count; i++) {
        const struct pim_operand *operand = opcode->format->operands[i];
        if (operand->role != PIM_ROLE_COUNT && !add_operand(loop, operand, i, lane))
            return operand;
    }
    return NULL;
}

/* One compilation of an ISA's loops. */
struct build {
    const struct pim_isa *isa;
    const char *name, *attributes;
    bool is_carried; /* by a program, and not part of the simulator */
};

static const char *loop_name(struct arena *arena, const struct build *build,
                             const struct pim_opcode *opcode, const struct pim_lane_type *lane)
{
    return arena_printf(arena, "%s_%td_%u", build->name, opcode - build->isa->opcodes,
                        8U * lane->bytes);
}

static void put_mark(const struct build *build, const char *mark, const struct pim_opcode *opcode,
                     struct text *out)
{
    if (build->is_carried)
        text_printf(out, "#line 1 \"%s%td\"\n", mark, opcode - build->isa->opcodes);
}

static bool emit_loop(const struct build *build, const struct pim_opcode *opcode,
                      const struct pim_lane_type *lane, struct text *out, struct diagnostics *diag)
{
    const struct text empty = {.arena = out->arena};
    struct loop loop = {empty, empty, empty, empty};
    const struct pim_operand *unusable = build->isa->model == PIM_LAUNCHED
                                             ? build_launched_loop(&loop, opcode, lane)
                                             : build_issued_loop(&loop, opcode, lane);
    if (unusable)
        return diag_error_at(diag, ((struct place){.file = opcode->file, .line = opcode->line}),
                             "an expression cannot use the operand '%s'; give %s a run= function",
                             unusable->name, opcode->name);

    /* A user's expression may call libm, which must not disturb the program. */
    if (build->is_carried) {
        text_puts(&loop.setup, "    const int errno_ = *(volatile int *)&errno;\n");
        text_puts(&loop.ending, "    *(volatile int *)&errno = errno_;\n");
    }

    put_mark(build, ENTRY_MARK, opcode, out);
    text_printf(out,
                "\n%sstatic void %s(struct execution *execution_) /* %s */\n{\n"
                "    enum { LANE_BITS = %u };\n%s"
                "    const int32_t count_ = %s;\n%s"
                "    for (int32_t LANE_INDEX = 0; LANE_INDEX < count_; LANE_INDEX++) {\n%s{\n",
                build->attributes, loop_name(out->arena, build, opcode, lane), opcode->name,
                8U * lane->bytes, text_string(&loop.setup),
                loop.count ? loop.count : "(int32_t)execution_->lanes",
                loop.is_serial ? "" : "#pragma omp simd\n", text_string(&loop.reads));
    put_mark(build, EXPRESSION_MARK, opcode, out);
    text_printf(out, "%s\n;}\n%s    }\n%s}\n", opcode->expression, text_string(&loop.writes),
                text_string(&loop.ending));
    return true;
}

/* A fold has no code of its own: the simulator calls that of the entry which it folds. */
static void emit_row(const struct build *build, const struct pim_opcode *opcode, struct text *out)
{
    text_puts(out, "    {");
    for (size_t i = 0; i == 0 || i < opcode->lane_type_count; i++) {
        if (opcode->function && !build->is_carried)
            text_printf(out, "pimsim_%s, ", opcode->function);
        else if (opcode->expression)
            text_printf(out, "%s, ", loop_name(out->arena, build, opcode, &opcode->lane_types[i]));
        else
            text_puts(out, "NULL, ");
    }
    text_puts(out, "},\n");
}

static bool emit_build(const struct build *build, struct text *out, struct diagnostics *diag)
{
    const struct pim_opcode *const first = build->isa->opcodes;
    const struct pim_opcode *const end = first + build->isa->opcode_count;
    for (const struct pim_opcode *opcode = first; opcode < end; opcode++)
        for (size_t i = 0; opcode->expression && i < opcode->lane_type_count; i++)
            if (!emit_loop(build, opcode, &opcode->lane_types[i], out, diag))
                return false;
    text_printf(out, "\nstatic meaning *const %s[][PIM_MAX_LANE_TYPES] = {\n", build->name);
    for (const struct pim_opcode *opcode = first; opcode < end; opcode++)
        emit_row(build, opcode, out);
    text_puts(out, "};\n\n");
    return true;
}

bool emit_carried_lanes(const struct pim_isa *isa, const char *name, const char *attributes,
                        struct text *out, struct diagnostics *diag)
{
    return emit_build(&(struct build){isa, name, attributes, true}, out, diag);
}

static bool is_first_to_run(const struct pim_isa *isa, const struct pim_opcode *opcode)
{
    for (const struct pim_opcode *other = isa->opcodes; other < opcode; other++)
        if (other->function && strcmp(other->function, opcode->function) == 0)
            return false;
    return true;
}

bool emit_lanes(const struct pim_isa *isa, struct text *out, struct diagnostics *diag)
{
    text_printf(out, "/* Made by pim-isagen for %s. sim/runtime/lanes.c includes it. */\n",
                isa->name);
    for (size_t i = 0; i < isa->opcode_count; i++)
        if (isa->opcodes[i].function && is_first_to_run(isa, &isa->opcodes[i]))
            text_printf(out, "meaning pimsim_%s;\n", isa->opcodes[i].function);

    const char *id = arena_printf(out->arena, "%08" PRIx32, isa->tag);
    const struct build build = {isa, arena_printf(out->arena, "lanes_%s", id), "", false};
    if (!emit_build(&build, out, diag))
        return false;
    text_printf(out,
                "static const struct isa_meanings isa_%s = {0x%s, %s, LAST_ISA};\n"
                "#undef LAST_ISA\n#define LAST_ISA (&isa_%s)\n",
                id, id, build.name, id);
    return true;
}
