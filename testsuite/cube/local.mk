SCRIPT_TESTS += \
	testsuite/cube/coherence.sh \
	testsuite/cube/instructions.sh \
	testsuite/cube/parameters.sh \
	testsuite/cube/vector-sum.sh

if HAVE_CHECK
check_PROGRAMS += testsuite/cube/units
TESTS += testsuite/cube/units
testsuite_cube_units_SOURCES = \
	testsuite/cube/bounds.c \
	testsuite/cube/lanes.c \
	testsuite/cube/physics.c \
	testsuite/cube/rig.c testsuite/cube/rig.h \
	testsuite/cube/vpus.c \
	$(UNIT_MAIN)
testsuite_cube_units_CFLAGS = $(UNIT_CFLAGS)
testsuite_cube_units_LDADD = $(MODEL_LIBS) libisa/libisa.la $(CHECK_LIBS)
endif
