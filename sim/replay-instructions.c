/* A trace of instructions has one on each line, as the assembler takes them but with numbers
   for operands, and comments after '#'. A target's replayer (replayer.h) times them. */

#include "config.h"

#include "libisa/scan.h"
#include "libisa/writer.h"
#include "sim/replay.h"
#include "sim/replayer.h"
#include "support/file.h"

#include <string.h>

extern const struct replayer *const first_replayer[] __asm__("__start_pimsim_replayers");
extern const struct replayer *const replayers_end[] __asm__("__stop_pimsim_replayers");

enum { LONGEST_INSTRUCTION = 1000 };

struct instruction_replay {
    const struct pim_isa *isa;
    const struct replayer *replayer;
    struct replay_step step;
    uint64_t instructions;
    double energy_fj;
};

static bool times(const struct replayer *replayer, const struct pim_opcode *opcode)
{
    const size_t length = strlen(replayer->name);
    return opcode->function && strncmp(opcode->function, replayer->name, length) == 0 &&
           opcode->function[length] == '_';
}

static bool find_replayer(const struct target *target, struct instruction_replay *replay)
{
    VECTOR_EACH(isa, &target->isas)
        for (const struct replayer *const *each = first_replayer; each != replayers_end; each++)
            for (size_t i = 0; i < (*isa)->opcode_count; i++)
                if (times(*each, &(*isa)->opcodes[i])) {
                    *replay = (struct instruction_replay){*isa, *each};
                    return true;
                }
    return false;
}

bool replays_instructions(const struct target *target)
{
    struct instruction_replay replay;
    return find_replayer(target, &replay);
}

static bool take_instruction(struct instruction_replay *replay, const char *text, size_t length,
                             struct pim_error *error)
{
    char scratch[2 * LONGEST_INSTRUCTION + 32];
    uint8_t word[PIM_MAX_WORD_BYTES];
    struct pim_insn insn;
    if (length > LONGEST_INSTRUCTION)
        return pim_fail(error, 0, "the line is too long to be an instruction");
    if (!pim_parse(replay->isa, text, length, PIM_SYNTAX_INTEL, &insn, scratch, sizeof scratch,
                   error))
        return false;
    for (size_t i = 0; i < insn.opcode->format->operand_count; i++)
        if (insn.values[i].expression)
            return pim_fail(error, insn.values[i].column, "expected a number, not '%s'",
                            insn.values[i].expression);
    if (!times(replay->replayer, insn.opcode))
        return pim_fail(error, 0, "%s cannot be timed in a trace", insn.opcode->name);

    struct replay_step step = {replay->step.machine, &insn, replay->step.state};
    if (!pim_encode(&insn, word, error) || !replay->replayer->take(&step, error))
        return false;
    replay->step.end_ps = step.end_ps;
    replay->energy_fj += (double)step.energy_fj;
    replay->instructions++;
    return true;
}

static bool take_line(struct instruction_replay *replay, struct span line, struct pim_error *error)
{
    const char *comment = memchr(line.start, '#', span_length(line));
    const struct span text = span_trim((struct span){line.start, comment ? comment : line.end});
    for (const char *at = text.start; at < text.end; at++)
        if (!is_blank(*at) && (*at < ' ' || *at > '~'))
            return pim_fail(error, (uint32_t)(at - line.start), "stray byte 0x%02x",
                            (unsigned char)*at);
    if (span_is_empty(text) || take_instruction(replay, text.start, span_length(text), error))
        return true;
    error->column += (uint32_t)(text.start - line.start);
    return false;
}

static bool take_lines(struct instruction_replay *replay, const struct file *file,
                       struct diagnostics *diag)
{
    const char *const end = file->bytes + file->length;
    for (const char *line = file->bytes, *next; line < end; line = next) {
        const char *newline = memchr(line, '\n', (size_t)(end - line));
        struct pim_error error = {0};
        next = newline ? newline + 1 : end;
        if (!take_line(replay, (struct span){line, next}, &error))
            return diag_error_at(diag,
                                 file_place(file, (size_t)(line - file->bytes) + error.column),
                                 "%s", error.message);
    }
    return replay->instructions > 0 || diag_error(diag, "'%s' has no instructions", file->name);
}

bool replay_instructions(struct run *run, const char *path, struct report *report)
{
    struct instruction_replay replay;
    struct file file;
    if (!find_replayer(&run->target, &replay) ||
        !file_read_text(run->arena, path, &file, run->diag))
        return false;
    replay.step.machine = &run->target.machine;
    replay.step.state = arena_alloc(run->arena, replay.replayer->state_bytes, 1);
    if (!take_lines(&replay, &file, run->diag))
        return false;

    *report = (struct report){.target = &run->target,
                              .replayed_isa = replay.isa->name,
                              .is_timed = true,
                              .total.pim_instructions = replay.instructions,
                              .total.time_ps = replay.step.end_ps};
    add_device_energy(&report->energy, replay.energy_fj);
    return true;
}
