EXTRA_DIST += testsuite/page/lib.sh
SCRIPT_TESTS += \
	testsuite/page/figures.sh \
	testsuite/page/kinds.sh \
	testsuite/page/loops.sh \
	testsuite/page/names.sh \
	testsuite/page/run.sh

if HAVE_CHECK
check_PROGRAMS += testsuite/page/units
TESTS += testsuite/page/units
testsuite_page_units_SOURCES = testsuite/page/units.c $(UNIT_MAIN)
testsuite_page_units_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
testsuite_page_units_CFLAGS = $(UNIT_CFLAGS)
testsuite_page_units_LDADD = $(PAGE_LIBS) support/libsupport.a $(CHECK_LIBS)
endif
