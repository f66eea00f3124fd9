EXTRA_DIST += testsuite/pack/compare.c testsuite/pack/generate.awk
SCRIPT_TESTS += \
	testsuite/pack/random.sh
