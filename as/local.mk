bin_PROGRAMS += bin/pim-as
bin_pim_as_SOURCES = as/main.c
bin_pim_as_LDADD = $(PROFILE_LIBS) $(FACTS_LIBS) $(ASM_LIBS)
