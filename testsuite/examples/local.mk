EXTRA_DIST += testsuite/examples/lib.sh
SCRIPT_TESTS += \
	testsuite/examples/curve.sh \
	testsuite/examples/daxpy.sh \
	testsuite/examples/demo.sh \
	testsuite/examples/dgemm.sh \
	testsuite/examples/readelf.sh
