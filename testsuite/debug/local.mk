EXTRA_DIST += testsuite/debug/installed.sh testsuite/debug/lib.sh
SCRIPT_TESTS += \
	testsuite/debug/check-kernels.sh \
	testsuite/debug/check-optimized.sh \
	testsuite/debug/check-programs.sh \
	testsuite/debug/check.sh \
	testsuite/debug/faults.sh \
	testsuite/debug/frames.sh \
	testsuite/debug/kernels.sh \
	testsuite/debug/own-isa.sh \
	testsuite/debug/registers.sh \
	testsuite/debug/threads.sh \
	testsuite/debug/unwinding.sh
