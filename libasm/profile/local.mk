# pim-as --profile. Link it before $(FACTS_LIBS).

noinst_LIBRARIES += libasm/libprofile.a
libasm_libprofile_a_SOURCES = \
	libasm/profile.h \
	libasm/profile/blocks.c \
	libasm/profile/describe.c \
	libasm/profile/places.c \
	libasm/profile/profile.c \
	libasm/profile/profiler.h
PROFILE_LIBS = libasm/libprofile.a
