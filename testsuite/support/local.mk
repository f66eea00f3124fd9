SCRIPT_TESTS += \
	testsuite/support/full-disk.sh \
	testsuite/support/help.sh \
	testsuite/support/options.sh \
	testsuite/support/response-files.sh

if HAVE_CHECK
check_PROGRAMS += testsuite/support/units
TESTS += testsuite/support/units
testsuite_support_units_SOURCES = testsuite/support/units.c $(UNIT_MAIN)
testsuite_support_units_CFLAGS = $(UNIT_CFLAGS)
testsuite_support_units_LDADD = support/libsupport.a $(CHECK_LIBS)
endif
