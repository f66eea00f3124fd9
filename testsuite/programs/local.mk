EXTRA_DIST += testsuite/programs/lib.sh testsuite/programs/work.h
SCRIPT_TESTS += \
	testsuite/programs/far-data.sh \
	testsuite/programs/openmp.sh \
	testsuite/programs/processes.sh \
	testsuite/programs/region.sh \
	testsuite/programs/threads.sh
