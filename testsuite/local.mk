# A test is a shell script for one behaviour of a tool, or a Check program for a unit.

TEST_EXTENSIONS = .sh
SH_LOG_COMPILER = bash
AM_TESTS_ENVIRONMENT = \
	export PATH='$(abs_top_builddir)/bin':"$$PATH"; \
	export top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)';
EXTRA_DIST += testsuite/lib.sh testsuite/leaks.supp $(SCRIPT_TESTS)

SCRIPT_TESTS =
TESTS += $(SCRIPT_TESTS)

UNIT_CFLAGS = $(AM_CFLAGS) $(CHECK_CFLAGS)
UNIT_MAIN = testsuite/unit.c testsuite/unit.h

include testsuite/support/local.mk
include testsuite/limits/local.mk
include testsuite/isa/local.mk
include testsuite/fuzz/local.mk
include testsuite/as/local.mk
include testsuite/ld/local.mk
include testsuite/objdump/local.mk
include testsuite/opt/local.mk
include testsuite/lift/local.mk
include testsuite/sim/local.mk
include testsuite/debug/local.mk
include testsuite/launch/local.mk
include testsuite/pack/local.mk
include testsuite/probe/local.mk
include testsuite/programs/local.mk
include testsuite/rvu/local.mk
include testsuite/hmc/local.mk
include testsuite/host/local.mk
include testsuite/report/local.mk
include testsuite/page/local.mk
include testsuite/cc/local.mk
include testsuite/driver/local.mk
include testsuite/sweep/local.mk
include testsuite/cube/local.mk
include testsuite/extend/local.mk
include testsuite/aim/local.mk
include testsuite/files/local.mk
include testsuite/examples/local.mk
include testsuite/libraries/local.mk
include testsuite/package/local.mk
include testsuite/stored/local.mk
include testsuite/manual/local.mk
