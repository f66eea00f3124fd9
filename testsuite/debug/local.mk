EXTRA_DIST += testsuite/debug/lib.sh
SCRIPT_TESTS += \
	testsuite/debug/frames.sh \
	testsuite/debug/unwinding.sh
