# Loops are lifted to expressions, planned, and emitted as vector code.
noinst_LIBRARIES += opt/libloop.a
opt_libloop_a_SOURCES = \
	opt/emit/access.c \
	opt/emit/body.c \
	opt/emit/compute.c \
	opt/emit/emit.c \
	opt/emit/emit.h \
	opt/emit/host.c \
	opt/emit/host.h \
	opt/emit/instruction.c \
	opt/emit/leave.c \
	opt/emit/reduce.c \
	opt/emit/vector.h \
	opt/emit/widen.c \
	opt/expr/bits.c \
	opt/expr/condition.c \
	opt/expr/expr.c \
	opt/expr/expr.h \
	opt/expr/sum.c \
	opt/expr/traverse.c \
	opt/lift/affine.c \
	opt/lift/arithmetic.c \
	opt/lift/convert.c \
	opt/lift/entry.c \
	opt/lift/induction.c \
	opt/lift/inner.c \
	opt/lift/integer.c \
	opt/lift/lift.c \
	opt/lift/lift.h \
	opt/lift/masks.c \
	opt/lift/memory.c \
	opt/lift/pim.c \
	opt/lift/shuffle.c \
	opt/lift/simd.c \
	opt/lift/simd.h \
	opt/lift/step.c \
	opt/lift/step.h \
	opt/lift/transfer.c \
	opt/lift/trip.c \
	opt/lift/walk.c \
	opt/loop/carried.c \
	opt/loop/depend.c \
	opt/loop/irregular.c \
	opt/loop/lines.c \
	opt/loop/lines.h \
	opt/loop/outcome.c \
	opt/loop/outcome.h \
	opt/loop/place.c \
	opt/loop/place.h \
	opt/loop/plan.h \
	opt/loop/policy.c \
	opt/loop/reroll.c \
	opt/loop/rewrite.c \
	opt/loop/stream.c \
	opt/loop/stream.h \
	opt/loop/worth.c
LOOP_LIBS = opt/libloop.a $(FLOW_LIBS)
