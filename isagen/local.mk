# The reader is a library, since every tool takes --isa=FILE.
noinst_LIBRARIES += isagen/libisagen.a
isagen_libisagen_a_SOURCES = \
	isagen/conflicts.c \
	isagen/index.c \
	isagen/isagen.h \
	isagen/read.c isagen/reader.h \
	isagen/read-entry.c \
	isagen/read-field.c \
	isagen/read-format.c \
	isagen/read-operand.c \
	isagen/read-slot.c \
	isagen/statement.c isagen/statement.h

ISAGEN = bin/pim-isagen$(EXEEXT)
bin_PROGRAMS += bin/pim-isagen
bin_pim_isagen_SOURCES = \
	isagen/emit.h \
	isagen/emit-manual.c \
	isagen/emit-tables.c \
	isagen/emit-tests.c \
	isagen/example.c isagen/example.h \
	isagen/main.c
bin_pim_isagen_LDADD = isagen/libisagen.a libisa/libisa-core.la support/libsupport.a

# Each built-in instruction set's page of the manual.
referencedir = $(docdir)
dist_reference_DATA = doc/descriptions.md doc/pim-isagen.md
nodist_reference_DATA = doc/rvu-instructions.md
CLEANFILES += $(nodist_reference_DATA)
doc/rvu-instructions.md: $(ISAGEN) $(srcdir)/isa-spec/rvu.isa
	$(AM_V_GEN)$(MKDIR_P) doc && $(ISAGEN) --emit=manual -o $@ $(srcdir)/isa-spec/rvu.isa
