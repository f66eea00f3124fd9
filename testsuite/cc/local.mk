SCRIPT_TESTS += \
	testsuite/cc/auto.sh \
	testsuite/cc/twins.sh \
	testsuite/cc/weighed.sh \
	testsuite/cc/chains.sh \
	testsuite/cc/columns.sh \
	testsuite/cc/cost-guard.sh \
	testsuite/cc/inner-loops.sh \
	testsuite/cc/kernels.sh \
	testsuite/cc/nest-corners.sh \
	testsuite/cc/diagonal.sh \
	testsuite/cc/nests.sh \
	testsuite/cc/ragged.sh \
	testsuite/cc/random.sh
EXTRA_DIST += testsuite/cc/columns-harness.c testsuite/cc/columns.h
EXTRA_DIST += testsuite/cc/nest-harness.c testsuite/cc/random-harness.c

check_PROGRAMS += testsuite/cc/random-loops
testsuite_cc_random_loops_SOURCES = testsuite/cc/random-loops.c testsuite/cc/random.h

check_PROGRAMS += testsuite/cc/random-nests
testsuite_cc_random_nests_SOURCES = testsuite/cc/random-nests.c testsuite/cc/nests.h
