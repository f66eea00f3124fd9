# What x86 instructions and CFI directives do. Link it before $(ASM_LIBS).

noinst_LIBRARIES += libasm/libfacts.a
libasm_libfacts_a_SOURCES = libasm/cfi.c libasm/cfi.h libasm/x86.c libasm/x86.h
FACTS_LIBS = libasm/libfacts.a
