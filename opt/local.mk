noinst_LIBRARIES += opt/libflow.a
opt_libflow_a_SOURCES = \
	opt/edit.c opt/edit.h \
	opt/flow.h opt/flow/passes.h \
	opt/flow/blocks.c \
	opt/flow/dominators.c \
	opt/flow/dump.c \
	opt/flow/liveness.c \
	opt/flow/loops.c \
	opt/flow/targets.c
FLOW_LIBS = opt/libflow.a $(FACTS_LIBS) $(ASM_LIBS)

include opt/loop/local.mk
include opt/atomics/local.mk

bin_PROGRAMS += bin/pim-opt
bin_pim_opt_SOURCES = \
	opt/main.c \
	opt/options.c opt/options.h opt/passes.h \
	opt/rewrite.h \
	opt/tuning.c opt/tuning.h \
	opt/tuning-file.c opt/tuning-file.h \
	opt/twin-name.h \
	opt/alloc/allocate.c opt/alloc/allocate.h opt/alloc/allocator.h \
	opt/alloc/assign.c \
	opt/alloc/emit.c \
	opt/alloc/homes.c \
	opt/alloc/report.c \
	opt/alloc/spill.c \
	opt/alloc/steps.c \
	opt/alloc/webs.c \
	opt/alloc/wish.h
bin_pim_opt_LDADD = $(LOOP_LIBS)

include opt/pack/local.mk
