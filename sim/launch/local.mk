lib_libpimsim_la_SOURCES += \
	sim/launch/observer.h
