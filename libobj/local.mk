noinst_LIBRARIES += libobj/libobj.a
libobj_libobj_a_SOURCES = \
	libobj/code.c libobj/code.h libobj/code-print.c \
	libobj/descriptions.c libobj/descriptions.h \
	libobj/device.h libobj/device-format.h libobj/device-read.c libobj/device-write.c \
	libobj/fingerprint.c libobj/fingerprint.h \
	libobj/image.c libobj/image.h \
	libobj/notes.c libobj/notes.h \
	libobj/object.c libobj/object.h \
	libobj/record.c libobj/record.h \
	libobj/referent.c libobj/referent.h \
	libobj/relocations.c libobj/relocations.h \
	libobj/site.c libobj/site.h \
	libobj/spelling.c libobj/spelling.h \
	libobj/symbols.c libobj/symbols.h \
	libobj/traits.c libobj/traits.h
libobj_libobj_a_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS)

# What a tool links to read object files; TARGET_LIBS must follow it.
OBJ_LIBS = libobj/libobj.a $(BFD_LIBS) $(LIBELF_LIBS)
