EXTRA_DIST += testsuite/pack/compare.c testsuite/pack/generate.awk
SCRIPT_TESTS += \
	testsuite/pack/options.sh \
	testsuite/pack/quality.sh \
	testsuite/pack/random.sh \
	testsuite/pack/refusals.sh \
	testsuite/pack/text.sh
