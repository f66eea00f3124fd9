EXTRA_DIST += \
	testsuite/stored/lib.sh testsuite/stored/make.sh testsuite/stored/sources \
	testsuite/stored/0.1.0 testsuite/stored/0.2.0
SCRIPT_TESTS += \
	testsuite/stored/channel.sh \
	testsuite/stored/kernels.sh \
	testsuite/stored/objects.sh \
	testsuite/stored/programs.sh \
	testsuite/stored/reports.sh \
	testsuite/stored/tuning.sh
