EXTRA_DIST += testsuite/files/lib.sh
SCRIPT_TESTS += \
	testsuite/files/assembly.sh \
	testsuite/files/data.sh \
	testsuite/files/paths.sh \
	testsuite/files/rewriting.sh
