EXTRA_DIST += testsuite/aim/values.c
SCRIPT_TESTS += \
	testsuite/aim/encodings.sh \
	testsuite/aim/programs.sh \
	testsuite/aim/timing.sh \
	testsuite/aim/traces.sh \
	testsuite/aim/values.sh
