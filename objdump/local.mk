bin_PROGRAMS += bin/pim-objdump
bin_pim_objdump_SOURCES = \
	objdump/annotate.c objdump/annotate.h \
	objdump/device.c objdump/device.h \
	objdump/disassemble.c objdump/disassemble.h \
	objdump/host.c objdump/host.h \
	objdump/kernels.c objdump/kernels.h \
	objdump/listing.c objdump/listing.h \
	objdump/main.c \
	objdump/names.c objdump/names.h \
	objdump/options.c objdump/options.h \
	objdump/source.c objdump/source.h \
	objdump/tables.c objdump/tables.h
bin_pim_objdump_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) $(JANSSON_CFLAGS)
bin_pim_objdump_LDADD = $(OPCODES_LIBS) $(OBJ_LIBS) $(TARGET_LIBS) $(JANSSON_LIBS)
