lib_libpimsim_la_SOURCES += sim/hmc/commands.c sim/hmc/timing.c
