SCRIPT_TESTS += \
	testsuite/opt/chunks-pay.sh \
	testsuite/opt/chunks.sh \
	testsuite/opt/cost.sh \
	testsuite/opt/options.sh \
	testsuite/opt/registers-errors.sh \
	testsuite/opt/registers-macros.sh \
	testsuite/opt/registers-random.sh \
	testsuite/opt/registers-spill.sh \
	testsuite/opt/registers-vaults.sh \
	testsuite/opt/resize-reductions.sh \
	testsuite/opt/resize-refusals.sh \
	testsuite/opt/resize-shapes.sh \
	testsuite/opt/resize-sum.sh \
	testsuite/opt/schedule-corners.sh \
	testsuite/opt/unchanged.sh
EXTRA_DIST += testsuite/opt/resize-driver.c testsuite/opt/resize-lib.sh
EXTRA_DIST += testsuite/opt/chunk-driver.c testsuite/opt/chunk-loops.c testsuite/opt/chunk-loops.h

check_PROGRAMS += testsuite/opt/random-registers

if HAVE_CHECK
OPT_UNITS = testsuite/opt/edit testsuite/opt/effects testsuite/opt/expr testsuite/opt/flow
OPT_UNIT_MAIN = $(UNIT_MAIN) testsuite/opt/fixture.c testsuite/opt/fixture.h
check_PROGRAMS += $(OPT_UNITS)
TESTS += $(OPT_UNITS)

testsuite_opt_edit_SOURCES = testsuite/opt/edit.c $(OPT_UNIT_MAIN)
testsuite_opt_edit_CFLAGS = $(UNIT_CFLAGS)
testsuite_opt_edit_LDADD = $(FLOW_LIBS) $(CHECK_LIBS)

testsuite_opt_effects_SOURCES = testsuite/opt/effects.c $(OPT_UNIT_MAIN)
testsuite_opt_effects_CFLAGS = $(UNIT_CFLAGS)
testsuite_opt_effects_LDADD = $(FLOW_LIBS) $(CHECK_LIBS)

testsuite_opt_expr_SOURCES = testsuite/opt/expr.c $(UNIT_MAIN)
testsuite_opt_expr_CFLAGS = $(UNIT_CFLAGS)
testsuite_opt_expr_LDADD = $(LOOP_LIBS) $(CHECK_LIBS)

testsuite_opt_flow_SOURCES = testsuite/opt/flow.c $(OPT_UNIT_MAIN)
testsuite_opt_flow_CFLAGS = $(UNIT_CFLAGS)
testsuite_opt_flow_LDADD = $(FLOW_LIBS) $(CHECK_LIBS)
endif
