SCRIPT_TESTS += \
	testsuite/hmc/commands.sh \
	testsuite/hmc/compiled.sh \
	testsuite/hmc/encodings.sh \
	testsuite/hmc/offload.sh \
	testsuite/hmc/refusals.sh \
	testsuite/hmc/timing.sh
EXTRA_DIST += testsuite/hmc/commands.c testsuite/hmc/states.c
