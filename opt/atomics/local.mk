opt_libloop_a_SOURCES += \
	opt/atomics/atomics.c opt/atomics/atomics.h \
	opt/atomics/match.c \
	opt/atomics/update.h \
	opt/atomics/write.c
