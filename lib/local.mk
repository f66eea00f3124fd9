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

pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = lib/libisa.pc lib/libpimsim.pc
