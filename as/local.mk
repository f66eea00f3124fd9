bin_PROGRAMS += bin/pim-as
bin_pim_as_SOURCES = as/main.c
bin_pim_as_LDADD = $(ASM_LIBS)
