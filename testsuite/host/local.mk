SCRIPT_TESTS += testsuite/host/vector-sum.sh

# The unit tests bring their own stand-in for the cube.
if HAVE_CHECK
check_PROGRAMS += testsuite/host/units
TESTS += testsuite/host/units
testsuite_host_units_SOURCES = \
	testsuite/host/caches.c \
	testsuite/host/chains.c \
	testsuite/host/coherence.c \
	testsuite/host/misses.c \
	testsuite/host/rig.c testsuite/host/rig.h \
	$(CORE_SOURCES) $(UNIT_MAIN)
testsuite_host_units_CFLAGS = $(UNIT_CFLAGS)
testsuite_host_units_LDADD = libisa/libisa.la $(CHECK_LIBS)
endif
