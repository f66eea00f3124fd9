bin_PROGRAMS += bin/pim-cc bin/pim-compare

bin_pim_cc_SOURCES = \
	driver/arrays.c \
	driver/cc.c driver/cc.h \
	driver/command-line.c \
	driver/compile.c \
	driver/device.c \
	driver/files.c \
	driver/mend.c \
	driver/prototypes.c \
	driver/simplify.c \
	driver/tool.c driver/tool.h \
	driver/translate.c \
	driver/twins.c
bin_pim_cc_LDADD = $(ASM_LIBS)

# Lets a pim-cc that is not installed find the headers that are not generated.
EXTRA_bin_pim_cc_DEPENDENCIES = source-include
CLEANFILES += source-include
source-include:
	$(AM_V_GEN)ln -sfn '$(top_srcdir)/include' $@

bin_pim_compare_SOURCES = \
	driver/compare.c \
	driver/comparison.c driver/comparison.h \
	driver/output.c driver/output.h \
	driver/request.c driver/request.h \
	driver/sweep/batch.c driver/sweep/batch.h \
	driver/sweep/grid.c driver/sweep/grid.h \
	driver/sweep/inputs.c driver/sweep/inputs.h \
	driver/sweep/jobs.c \
	driver/sweep/results.c \
	driver/sweep/sources.c driver/sweep/sources.h \
	driver/sweep/store.c driver/sweep/store.h \
	driver/sweep/sweep.c driver/sweep/sweep.h \
	driver/sweep/tune.c driver/sweep/tune.h \
	driver/sweep/watch.c driver/sweep/watch.h \
	driver/sweep/worker.c \
	driver/tool.c driver/tool.h \
	driver/trial.c driver/trial.h \
	opt/tuning-file.c opt/tuning-file.h
bin_pim_compare_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) -DLIBDIR='"$(libdir)"'
bin_pim_compare_LDADD = $(PAGE_LIBS) support/libsupport.a
