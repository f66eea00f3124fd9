SCRIPT_TESTS += \
	testsuite/isa/amc.sh \
	testsuite/isa/boundaries.sh \
	testsuite/isa/isagen.sh \
	testsuite/isa/launched.sh \
	testsuite/isa/rejections.sh \
	testsuite/isa/sketches.sh \
	testsuite/isa/target.sh
EXTRA_DIST += \
	testsuite/isa/lib.sh \
	testsuite/isa/sketches/aim.isa \
	testsuite/isa/sketches/split.isa

check_PROGRAMS += testsuite/isa/probe
testsuite_isa_probe_SOURCES = testsuite/isa/probe.c
testsuite_isa_probe_LDADD = $(TARGET_LIBS)

ISA_UNIT_TESTS = \
	testsuite/isa/encodings testsuite/isa/engine testsuite/isa/pipeline \
	testsuite/isa/properties testsuite/isa/syntax
if HAVE_CHECK
check_PROGRAMS += $(ISA_UNIT_TESTS)
TESTS += $(ISA_UNIT_TESTS)
endif

testsuite_isa_encodings_SOURCES = testsuite/isa/encodings.c $(UNIT_MAIN)
testsuite_isa_encodings_CFLAGS = $(UNIT_CFLAGS)
testsuite_isa_encodings_LDADD = $(TARGET_LIBS) $(CHECK_LIBS)

testsuite_isa_engine_SOURCES = testsuite/isa/engine.c $(UNIT_MAIN)
testsuite_isa_engine_CFLAGS = $(UNIT_CFLAGS)
testsuite_isa_engine_LDADD = $(TARGET_LIBS) $(CHECK_LIBS)

testsuite_isa_pipeline_SOURCES = testsuite/isa/pipeline.c $(UNIT_MAIN)
testsuite_isa_pipeline_CFLAGS = $(UNIT_CFLAGS)
testsuite_isa_pipeline_LDADD = $(TARGET_LIBS) $(CHECK_LIBS)

testsuite_isa_properties_SOURCES = testsuite/isa/properties.c $(UNIT_MAIN)
testsuite_isa_properties_CFLAGS = $(UNIT_CFLAGS)
testsuite_isa_properties_LDADD = $(TARGET_LIBS) $(CHECK_LIBS)

testsuite_isa_syntax_SOURCES = testsuite/isa/syntax.c $(UNIT_MAIN)
testsuite_isa_syntax_CFLAGS = $(UNIT_CFLAGS)
testsuite_isa_syntax_LDADD = $(TARGET_LIBS) $(CHECK_LIBS)
