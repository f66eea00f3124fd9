SCRIPT_TESTS += \
	testsuite/limits/closed-pipe.sh \
	testsuite/limits/expansion.sh \
	testsuite/limits/full-disk.sh \
	testsuite/limits/includes.sh \
	testsuite/limits/inspection.sh \
	testsuite/limits/interrupt.sh \
	testsuite/limits/missing-child.sh \
	testsuite/limits/no-shell.sh \
	testsuite/limits/sizes.sh \
	testsuite/limits/timeout.sh
EXTRA_DIST += testsuite/limits/lib.sh
