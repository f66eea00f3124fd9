EXTRA_DIST += testsuite/debug/lib.sh
SCRIPT_TESTS += \
	testsuite/debug/check.sh \
	testsuite/debug/check-kernels.sh \
	testsuite/debug/check-optimized.sh \
	testsuite/debug/check-programs.sh \
	testsuite/debug/frames.sh \
	testsuite/debug/unwinding.sh
