# The time is computed both in programs and by pim-sim --replay; the values only in programs.
AIM_TIMING_SOURCES = \
	sim/aim/command.c sim/aim/command.h \
	sim/aim/gddr6.c sim/aim/gddr6.h \
	sim/aim/timing.c sim/aim/timing.h

lib_libpimsim_la_SOURCES += \
	$(AIM_TIMING_SOURCES) \
	sim/aim/activation.c sim/aim/activation.h \
	sim/aim/bf16.h \
	sim/aim/issue.c \
	sim/aim/state.c sim/aim/state.h
bin_pim_sim_SOURCES += $(AIM_TIMING_SOURCES) sim/aim/replay.c
