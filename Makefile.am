# One Makefile builds everything; each folder describes itself in its local.mk.

ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -I$(top_srcdir) -I$(top_srcdir)/include
BASE_CFLAGS = -std=c11 $(WARNING_CFLAGS)
AM_CFLAGS = $(BASE_CFLAGS) $(SANITIZE_TOOLS)

bin_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
EXTRA_PROGRAMS =
lib_LTLIBRARIES =
noinst_LIBRARIES =
noinst_LTLIBRARIES =
noinst_HEADERS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = bootstrap COPYING.MIT
TESTS =

include support/local.mk
include libisa/local.mk
include isagen/local.mk
include target/local.mk
include libasm/local.mk
include libasm/facts.mk
include libasm/profile/local.mk
include libobj/local.mk
include page/local.mk
include as/local.mk
include ld/local.mk
include objdump/local.mk
include opt/local.mk
include sim/local.mk
include driver/local.mk
include sim/tool.mk
include debugger/local.mk
include testsuite/local.mk
include bench/local.mk
include examples/local.mk
include lib/local.mk
include doc/local.mk
include man/local.mk
include completion/local.mk
include debian/local.mk
