EXTRA_DIST += testsuite/probe/lib.sh testsuite/probe/varied.c
SCRIPT_TESTS += \
	testsuite/probe/addresses.sh \
	testsuite/probe/calls.sh \
	testsuite/probe/compilers.sh \
	testsuite/probe/concurrency.sh \
	testsuite/probe/counts.sh \
	testsuite/probe/endings.sh \
	testsuite/probe/exceptions.sh \
	testsuite/probe/host-state.sh \
	testsuite/probe/offloaded.sh \
	testsuite/probe/region.sh \
	testsuite/probe/repeatable.sh \
	testsuite/probe/single-step.sh
