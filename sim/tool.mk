bin_PROGRAMS += bin/pim-sim
bin_pim_sim_SOURCES = \
	sim/code.c sim/code.h \
	sim/energy.c sim/energy.h \
	sim/environment.c \
	sim/events.c \
	sim/find-program.c \
	sim/find-region.c \
	sim/findings.c sim/findings.h \
	sim/json.c sim/json.h \
	sim/launch.c \
	sim/loops.c \
	sim/move-entry.c sim/move-entry.h \
	sim/main.c \
	sim/options.c sim/options.h \
	sim/output.c sim/output.h \
	sim/paths.c sim/paths.h \
	sim/places.c \
	sim/print-trace.c \
	sim/profile.c sim/profile.h \
	sim/progress.c sim/progress.h \
	sim/read-requests.c sim/read-requests.h \
	sim/relay.c sim/relay.h \
	sim/replay.c sim/replay.h sim/replay-instructions.c sim/replayer.h \
	sim/launched.c sim/launched.h \
	sim/report.c sim/report.h sim/report-json.c sim/report-table.c \
	sim/run.h \
	sim/source-lines.c sim/source-lines.h \
	sim/timeline.c sim/timeline.h \
	sim/units.h \
	sim/write-requests.c sim/write-requests.h
bin_pim_sim_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) $(JANSSON_CFLAGS)
bin_pim_sim_LDADD = $(PAGE_LIBS) $(MODEL_LIBS) $(OBJ_LIBS) $(TARGET_LIBS) $(ZYDIS_LIBS)

# Targets that add to both the simulator and this tool.
include sim/aim/aim.mk
