SCRIPT_TESTS += \
	testsuite/lift/conditions.sh \
	testsuite/lift/indexed.sh \
	testsuite/lift/instructions.sh \
	testsuite/lift/jam.sh \
	testsuite/lift/nests.sh \
	testsuite/lift/outer-loops.sh \
	testsuite/lift/packed.sh \
	testsuite/lift/reductions.sh \
	testsuite/lift/remarks.sh \
	testsuite/lift/retargeting.sh \
	testsuite/lift/rows-random.sh \
	testsuite/lift/rows.sh \
	testsuite/lift/traps.sh \
	testsuite/lift/unit-stride.sh \
	testsuite/lift/unwinding.sh
EXTRA_DIST += testsuite/lift/driver.c testsuite/lift/lib.sh testsuite/lift/rows-driver.c \
	testsuite/lift/jam-driver.c testsuite/lift/jam.h
