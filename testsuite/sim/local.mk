EXTRA_DIST += testsuite/sim/lib.sh
SCRIPT_TESTS += \
	testsuite/sim/abrupt-ends.sh \
	testsuite/sim/debugger.sh \
	testsuite/sim/exit-status.sh \
	testsuite/sim/exports.sh \
	testsuite/sim/faults.sh \
	testsuite/sim/fused-multiply-add.sh \
	testsuite/sim/host-state.sh \
	testsuite/sim/kinds-of-program.sh \
	testsuite/sim/libraries.sh \
	testsuite/sim/machines.sh \
	testsuite/sim/region.sh \
	testsuite/sim/repeatable.sh \
	testsuite/sim/report.sh \
	testsuite/sim/resuming.sh \
	testsuite/sim/signals.sh \
	testsuite/sim/threads.sh \
	testsuite/sim/trace.sh
