bin_PROGRAMS += bin/pim-ld
bin_pim_ld_SOURCES = \
	ld/agreement.c ld/agreement.h \
	ld/command.c ld/command.h \
	ld/inputs.c ld/inputs.h \
	ld/link.c ld/link.h \
	ld/main.c \
	ld/meanings.c ld/meanings.h \
	ld/placement.c ld/placement.h \
	ld/request.c ld/request.h
bin_pim_ld_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) -DBINDIR='"$(bindir)"' -DLIBDIR='"$(libdir)"'
bin_pim_ld_LDADD = $(OBJ_LIBS) $(TARGET_LIBS)
