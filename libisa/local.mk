# The engine alone serves pim-isagen, which makes the tables that the other two
# libraries add to it: one for the tools, and one for users' programs.

AR_FLAGS = cr
ARFLAGS = cr

noinst_HEADERS += libisa/fat.h libisa/image.h libisa/probe.h

# The first of each kind is the default.
BUILTIN_ISAS = $(srcdir)/isa-spec/rvu.isa $(srcdir)/isa-spec/hmc.isa $(srcdir)/isa-spec/aim.isa \
	$(srcdir)/isa-spec/amc.isa
BUILTIN_MACHINES = $(srcdir)/isa-spec/hmc2.machine $(srcdir)/isa-spec/hmc2-gem5.machine
EXTRA_DIST += $(BUILTIN_ISAS) $(BUILTIN_MACHINES)

CLEANFILES += libisa/tables.c
libisa/tables.c: $(ISAGEN) $(BUILTIN_ISAS) $(BUILTIN_MACHINES)
	$(AM_V_GEN)$(ISAGEN) --emit=tables -o $@ $(BUILTIN_ISAS) $(BUILTIN_MACHINES)

noinst_LTLIBRARIES += libisa/libisa-core.la libisa/libisa.la libisa/libisa-runtime.la
libisa_libisa_core_la_SOURCES = \
	libisa/bits.h \
	libisa/bundle.c \
	libisa/decode.c libisa/decode.h \
	libisa/encode.c \
	libisa/error.c \
	libisa/host.c libisa/host.h \
	libisa/mnemonic.c libisa/mnemonic.h \
	libisa/operand.c libisa/operand.h \
	libisa/parameter.c libisa/parameter.h \
	libisa/parse.c libisa/parser.h \
	libisa/parse-expression.c \
	libisa/parse-memory.c \
	libisa/parse-operand.c \
	libisa/print.c libisa/print.h \
	libisa/scan.c libisa/scan.h \
	libisa/writer.h

libisa_libisa_la_SOURCES = libisa/machine.c
nodist_libisa_libisa_la_SOURCES = libisa/tables.c
libisa_libisa_la_LIBADD = libisa/libisa-core.la

# What the simulator links: it needs no sanitizer run-time, and exports nothing.
RUNTIME_LIBISA = libisa/libisa-runtime.la
libisa_libisa_runtime_la_SOURCES = $(libisa_libisa_core_la_SOURCES) $(libisa_libisa_la_SOURCES)
nodist_libisa_libisa_runtime_la_SOURCES = libisa/tables.c
libisa_libisa_runtime_la_CFLAGS = $(BASE_CFLAGS) $(SANITIZE_RUNTIME) -fvisibility=hidden
