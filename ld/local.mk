bin_PROGRAMS += bin/pim-ld
bin_pim_ld_SOURCES = \
	ld/agreement.c ld/agreement.h \
	ld/check.c ld/check.h \
	ld/command.c ld/command.h \
	ld/device/archive.c ld/device/archive.h \
	ld/device/embed.c \
	ld/device/host.c ld/device/host.h \
	ld/device/layout.c \
	ld/device/link.c ld/device/link.h \
	ld/device/map.c \
	ld/device/program.h \
	ld/device/reach.c \
	ld/device/relocate.c \
	ld/device/resolve.c \
	ld/device/search.c ld/device/search.h \
	ld/device/stand-in.c ld/device/stand-in.h \
	ld/device/tables.c ld/device/tables.h \
	ld/inputs.c ld/inputs.h \
	ld/link.c ld/link.h \
	ld/main.c \
	ld/meanings.c ld/meanings.h \
	ld/needs.c ld/needs.h \
	ld/placement.c ld/placement.h \
	ld/request.c ld/request.h
bin_pim_ld_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) -DBINDIR='"$(bindir)"' -DLIBDIR='"$(libdir)"'
bin_pim_ld_LDADD = $(OBJ_LIBS) $(TARGET_LIBS)
