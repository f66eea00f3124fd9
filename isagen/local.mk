# The reader is a library, since every tool takes --isa=FILE.
noinst_LIBRARIES += isagen/libisagen.a
isagen_libisagen_a_SOURCES = \
	isagen/cache.c isagen/cache.h \
	isagen/check-launched.c \
	isagen/compile.c isagen/compile.h \
	isagen/conflicts.c \
	isagen/description.c \
	isagen/embedded.h \
	isagen/emit.h \
	isagen/emit-lanes.c \
	isagen/emit-launched.c \
	isagen/emit-tables.c \
	isagen/extend.c \
	isagen/index.c \
	isagen/isagen.h \
	isagen/read.c isagen/reader.h \
	isagen/read-entry.c \
	isagen/read-field.c \
	isagen/read-format.c \
	isagen/read-operand.c \
	isagen/read-slot.c \
	isagen/statement.c isagen/statement.h

EMBED = $(SHELL) $(srcdir)/isagen/embed.sh
HEADERS_TO_EMBED = \
	$(srcdir)/include/pim/table.h $(srcdir)/sim/model/access.h $(srcdir)/sim/runtime/meaning.h \
	$(srcdir)/sim/runtime/carried.h $(srcdir)/sim/runtime/fma.h $(srcdir)/sim/runtime/lane.h
EXTRA_DIST += isagen/embed.sh
nodist_isagen_libisagen_a_SOURCES = isagen/embedded.c
CLEANFILES += isagen/embedded.c
isagen/embedded.c: $(srcdir)/isagen/embed.sh $(BUILTIN_ISAS) $(HEADERS_TO_EMBED)
	$(AM_V_GEN)$(MKDIR_P) isagen && { $(EMBED) embedded_descriptions $(BUILTIN_ISAS) && \
		$(EMBED) embedded_headers $(HEADERS_TO_EMBED); } >$@.new && mv $@.new $@

ISAGEN = bin/pim-isagen$(EXEEXT)
bin_PROGRAMS += bin/pim-isagen
bin_pim_isagen_SOURCES = \
	isagen/emit-header.c \
	isagen/emit-manual.c \
	isagen/emit-tests.c \
	isagen/emit-vim.c \
	isagen/example.c isagen/example.h \
	isagen/macro.c isagen/macro.h \
	isagen/main.c
bin_pim_isagen_LDADD = isagen/libisagen.a libisa/libisa-core.la support/libsupport.a

# Each built-in instruction set's page of the manual.
referencedir = $(manualdir)
nodist_reference_DATA = \
	doc/rvu-instructions.md doc/hmc-instructions.md doc/aim-instructions.md doc/amc-instructions.md
CLEANFILES += $(nodist_reference_DATA)
$(nodist_reference_DATA): $(ISAGEN) $(BUILTIN_ISAS)
	$(AM_V_GEN)$(MKDIR_P) doc && \
		$(ISAGEN) --emit=manual -o $@ $(srcdir)/isa-spec/`basename $@ -instructions.md`.isa

# Vim reads every file of this folder after its own syntax for assembly.
vimsyntaxdir = $(datadir)/vim/vimfiles/after/syntax/asm
nodist_vimsyntax_DATA = isagen/pim.vim
CLEANFILES += isagen/pim.vim
isagen/pim.vim: $(ISAGEN) $(BUILTIN_ISAS)
	$(AM_V_GEN)$(ISAGEN) --emit=vim -o $@ $(BUILTIN_ISAS)
