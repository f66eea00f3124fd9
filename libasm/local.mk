noinst_LIBRARIES += libasm/libasm.a
libasm_libasm_a_SOURCES = \
	libasm/assemble.c libasm/assemble.h \
	libasm/bounds.c \
	libasm/code.c \
	libasm/depend.c \
	libasm/device.h \
	libasm/device/choose.c \
	libasm/device/convert.c \
	libasm/device/fill.c \
	libasm/device/hazards.c \
	libasm/device/rewrite.c \
	libasm/device/run.c \
	libasm/device/steps.h \
	libasm/device/word.c \
	libasm/follow.c \
	libasm/frame.c libasm/frame.h \
	libasm/hook.c \
	libasm/host.c \
	libasm/input.c \
	libasm/instance.c \
	libasm/job.h \
	libasm/object.c libasm/object.h \
	libasm/record.c \
	libasm/report.c \
	libasm/restate.c \
	libasm/rewrite.c \
	libasm/sites.c \
	libasm/source.c libasm/source.h \
	libasm/suggest.c \
	libasm/survey.c libasm/survey.h libasm/surveyor.h \
	libasm/trace.c
libasm_libasm_a_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS)

# What a tool links to read assembly.
ASM_LIBS = libasm/libasm.a libobj/libobj.a $(TARGET_LIBS) $(ZYDIS_LIBS) $(LIBELF_LIBS)
