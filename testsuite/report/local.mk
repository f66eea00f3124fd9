EXTRA_DIST += testsuite/report/launched.sh testsuite/report/lib.sh
SCRIPT_TESTS += \
	testsuite/report/annotate-errors.sh \
	testsuite/report/annotate.sh \
	testsuite/report/clones.sh \
	testsuite/report/energy.sh \
	testsuite/report/functional.sh \
	testsuite/report/functions.sh \
	testsuite/report/host.sh \
	testsuite/report/kernel-ends.sh \
	testsuite/report/kernel-figures.sh \
	testsuite/report/kernel-outputs.sh \
	testsuite/report/kernel-overlap.sh \
	testsuite/report/limits.sh \
	testsuite/report/memory-trace.sh \
	testsuite/report/options.sh \
	testsuite/report/parameters.sh \
	testsuite/report/progress.sh \
	testsuite/report/repeatable.sh \
	testsuite/report/replay-errors.sh \
	testsuite/report/replay-text.sh \
	testsuite/report/replay.sh \
	testsuite/report/table.sh \
	testsuite/report/threads.sh \
	testsuite/report/timeline.sh
