SCRIPT_TESTS += \
	testsuite/rvu/conform.sh \
	testsuite/rvu/coverage.sh \
	testsuite/rvu/figure-3c.sh \
	testsuite/rvu/guide.sh
EXTRA_DIST += testsuite/rvu/harness.s

RVU_CASES = \
	testsuite/rvu/cases.c testsuite/rvu/cases.h \
	testsuite/rvu/entries.c testsuite/rvu/entries.def testsuite/rvu/x86.h

check_PROGRAMS += testsuite/rvu/generate
testsuite_rvu_generate_SOURCES = testsuite/rvu/generate.c $(RVU_CASES)

# pim-ld links this as it would a user's code, with no sanitizer run-time.
check_LIBRARIES += testsuite/rvu/libconform.a
testsuite_rvu_libconform_a_CFLAGS = $(BASE_CFLAGS) $(SANITIZE_RUNTIME)
testsuite_rvu_libconform_a_SOURCES = \
	testsuite/rvu/conform.c testsuite/rvu/inputs.c testsuite/rvu/model.c \
	testsuite/rvu/state.h testsuite/rvu/values.c $(RVU_CASES)
