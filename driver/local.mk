bin_PROGRAMS += bin/pim-cc bin/pim-compare

bin_pim_cc_SOURCES = \
	driver/arrays.c \
	driver/cc.c driver/cc.h \
	driver/command-line.c \
	driver/mend.c \
	driver/names.c \
	driver/prototypes.c \
	driver/simplify.c \
	driver/tool.c driver/tool.h \
	driver/translate.c
bin_pim_cc_LDADD = support/libsupport.a

bin_pim_compare_SOURCES = driver/compare.c driver/comparison.c driver/comparison.h \
	driver/tool.c driver/tool.h
bin_pim_compare_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
bin_pim_compare_LDADD = support/libsupport.a $(JANSSON_LIBS)
