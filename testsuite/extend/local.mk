EXTRA_DIST += testsuite/extend/lib.sh
SCRIPT_TESTS += \
	testsuite/extend/cache.sh \
	testsuite/extend/carried.sh \
	testsuite/extend/entries.sh \
	testsuite/extend/libm.sh \
	testsuite/extend/mistakes.sh \
	testsuite/extend/new-isa.sh
