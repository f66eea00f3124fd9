bin_PROGRAMS += bin/pim-sim
bin_pim_sim_SOURCES = \
	sim/environment.c \
	sim/find-region.c \
	sim/launch.c \
	sim/main.c \
	sim/places.c \
	sim/print-trace.c \
	sim/report.c sim/report.h sim/report-json.c \
	sim/run.h
bin_pim_sim_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) $(JANSSON_CFLAGS)
bin_pim_sim_LDADD = $(OBJ_LIBS) $(TARGET_LIBS) $(JANSSON_LIBS) $(ZYDIS_LIBS)
