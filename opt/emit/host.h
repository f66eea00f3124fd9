/* The host code that we write: x86 in the file's own dialect, in a frame of its
   own below the red zone. Expressions are computed in rax, with rcx and rdx to
   help, and kept in the frame. The input's other registers stay where they are. */

#ifndef OPT_EMIT_HOST_H
#define OPT_EMIT_HOST_H

#include "opt/emit/emit.h"

struct operand {
    enum { OPERAND_NONE, OPERAND_GPR, OPERAND_NAMED, OPERAND_NUMBER, OPERAND_MEMORY } kind;
    unsigned bytes;
    int64_t number;   /* the immediate or the displacement */
    int base, index;  /* BASE is also the register itself */
    unsigned scale;   /* 0 if there is no index */
    const char *name; /* of a vector or mask register, or of a symbol relative to rip */
};

/* Code is written at three depths at once, so that a value which does not change
   in a loop can be put in front of it when it is first found to be needed. */
enum level { LEVEL_SETUP, LEVEL_CHUNK, LEVEL_INNER, LEVEL_COUNT };

/* What the prologue must know, and only the code after it can tell. */
struct frame {
    int64_t bytes;
    unsigned read, written; /* of the registers that it borrows */
};

struct binding {
    expr value;
    struct operand place;
    enum level level;
};

struct host {
    struct lift *lift;
    const struct setting *setting;
    struct text code[LEVEL_COUNT];
    enum level level;
    size_t labels, lines;

    struct frame assumed, actual;
    unsigned borrowed;
    struct operand homes[X86_GPRS]; /* where a borrowed register's own value is */
    VECTOR(struct binding) bindings;
    expr in_rax;
};

/* host.c */
struct operand gpr_operand(unsigned gpr, unsigned bytes);
struct operand number_operand(int64_t number);
struct operand sized(struct operand operand, unsigned bytes);
struct operand displaced(struct operand memory, int64_t by);
/* NAME as an operand. In AT&T syntax, one that starts with '$' would pass for an immediate. */
const char *host_symbol(const struct host *host, const char *name);
/* Operands come in Intel's order. */
void host_emit3(struct host *host, const char *mnemonic, struct operand a, struct operand b,
                struct operand c);
void host_emit(struct host *host, const char *mnemonic, struct operand a, struct operand b);
void host_line(struct host *host, const char *format, ...) PRINTF_LIKE(2);
const char *host_new_label(struct host *host);
void host_label(struct host *host, const char *label);
void host_jump(struct host *host, const char *condition, const char *label); /* "mp" always jumps */
/* Returns the level that was current. */
enum level host_switch(struct host *host, enum level level);
/* Appends the current level's code to the one above, and forgets what it computed. */
void host_close_level(struct host *host);
/* Forgets where the values are that were computed at this level. */
void host_forget_level(struct host *host);
struct operand host_reserve(struct host *host, int64_t bytes);
/* Copies the first SLOTS slots of a vector register, or more, to or from the frame. */
void host_move_vector(struct host *host, unsigned vector, unsigned slots, struct operand memory,
                      bool to_memory);
void host_borrow(struct host *host, unsigned gpr);
void host_open_frame(struct host *host, uint16_t live);
void host_close_frame(struct host *host, uint16_t live);
/* Closes it and jumps. For the code that follows, it is still open. */
void host_leave_frame(struct host *host, uint16_t live, const char *label);

/* compute.c */
void host_bind(struct host *host, expr value, struct operand place);
void host_compute(struct host *host, expr value);             /* into rax */
struct operand host_operand(struct host *host, expr value);   /* anywhere but rax, rcx and rdx */
struct operand host_address(struct host *host, expr address); /* may use rax */
void host_assign(struct host *host, struct operand place, expr value);
/* Assigns to a bound variable, and forgets what was computed from its old value. */
void host_set(struct host *host, expr variable, expr value);
/* A new variable in the frame. */
expr host_variable(struct host *host, expr initial);
void host_jump_unless(struct host *host, expr condition, const char *label);

#endif
