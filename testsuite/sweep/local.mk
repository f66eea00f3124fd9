SCRIPT_TESTS += \
	testsuite/sweep/csv.sh \
	testsuite/sweep/failures.sh \
	testsuite/sweep/keys.sh \
	testsuite/sweep/parallel.sh \
	testsuite/sweep/product.sh \
	testsuite/sweep/refusals.sh \
	testsuite/sweep/resume.sh \
	testsuite/sweep/stale.sh \
	testsuite/sweep/tune.sh \
	testsuite/sweep/tuning-file.sh \
	testsuite/sweep/tuning-identity.sh
EXTRA_DIST += testsuite/sweep/lib.sh
