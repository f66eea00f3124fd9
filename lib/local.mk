# What is installed for other programs to build on. libpimsim itself is made in sim/local.mk.

pimincludedir = $(includedir)/pim
piminclude_HEADERS = \
	include/pim/alloc.h include/pim/bundle.h include/pim/error.h include/pim/isa.h \
	include/pim/launch.h include/pim/machine.h include/pim/sim.h include/pim/table.h

nodist_piminclude_HEADERS = include/pim/rvu.h
CLEANFILES += $(nodist_piminclude_HEADERS)
include/pim/rvu.h: $(ISAGEN) $(srcdir)/isa-spec/rvu.isa
	$(AM_V_GEN)$(MKDIR_P) include/pim && $(ISAGEN) --emit=header -o $@ $(srcdir)/isa-spec/rvu.isa

# Its structures are public and grow, so each release has a soname of its own, as libbfd's does.
lib_LTLIBRARIES += lib/libisa.la
lib_libisa_la_SOURCES =
lib_libisa_la_LIBADD = libisa/libisa.la
lib_libisa_la_LDFLAGS = -release $(PACKAGE_VERSION) \
	-Wl,--version-script=$(srcdir)/libisa/exports.map
EXTRA_lib_libisa_la_DEPENDENCIES = libisa/exports.map
EXTRA_DIST += libisa/exports.map

lib_libpimsim_la_SOURCES += sim/runtime/query.c
EXTRA_lib_libpimsim_la_DEPENDENCIES = sim/runtime/exports.map

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = lib/libisa.pc lib/libpimsim.pc

dist_example_DATA += examples/decode.c

SCRIPT_TESTS += \
	testsuite/libraries/alloc.sh \
	testsuite/libraries/every-macro.sh \
	testsuite/libraries/exports.sh \
	testsuite/libraries/kernels.sh \
	testsuite/libraries/misuse.sh \
	testsuite/libraries/own-header.sh
EXTRA_DIST += testsuite/libraries/installed.sh testsuite/libraries/lib.sh

.PHONY: installcheck-libraries
installcheck-local: installcheck-libraries
installcheck-libraries:
	PATH='$(bindir)':"$$PATH" PKG_CONFIG_PATH='$(pkgconfigdir)' PKG_CONFIG='$(PKG_CONFIG)' \
	    CC='$(CC) $(SANITIZE_TOOLS)' top_srcdir='$(abs_top_srcdir)' \
	    bash $(srcdir)/testsuite/libraries/installed.sh
