lib_libpimsim_la_SOURCES += \
	sim/amc/meanings.c \
	sim/launch/fault.c sim/launch/fault.h \
	sim/launch/job.c sim/launch/job.h \
	sim/launch/memory.c \
	sim/launch/observer.h \
	sim/launch/plan.c \
	sim/launch/processor.c sim/launch/processor.h \
	sim/launch/program.c sim/launch/program.h \
	sim/launch/schedule.c \
	sim/launch/watch.c sim/launch/watch.h
