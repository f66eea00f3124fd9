noinst_LIBRARIES += support/libsupport.a
support_libsupport_a_SOURCES = \
	support/arena.c support/arena.h \
	support/character.c support/character.h \
	support/cli.c support/cli.h \
	support/compiler.c support/compiler.h \
	support/diag.c support/diag.h \
	support/digest.c support/digest.h \
	support/file.c support/file.h support/file-write.c \
	support/interrupt.c support/interrupt.h \
	support/limit.c support/limit.h \
	support/map.c support/map.h \
	support/offspring.c support/offspring.h \
	support/process.c support/process.h \
	support/quantity.c support/quantity.h \
	support/text.c support/text.h \
	support/words.c support/words.h
