EXTRA_DIST += testsuite/report/lib.sh
SCRIPT_TESTS += \
	testsuite/report/annotate-errors.sh \
	testsuite/report/options.sh \
	testsuite/report/parameters.sh \
	testsuite/report/progress.sh \
	testsuite/report/replay-errors.sh \
	testsuite/report/replay-text.sh \
	testsuite/report/replay.sh \
	testsuite/report/table.sh \
	testsuite/report/timeline.sh
