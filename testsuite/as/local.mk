EXTRA_DIST += testsuite/as/lib.sh testsuite/as/device/lib.sh
SCRIPT_TESTS += \
	testsuite/as/adjoining.sh \
	testsuite/as/case.sh \
	testsuite/as/device/described.sh \
	testsuite/as/device/errors.sh \
	testsuite/as/device/macros.sh \
	testsuite/as/device/object.sh \
	testsuite/as/device/pipeline.sh \
	testsuite/as/errors.sh \
	testsuite/as/expressions.sh \
	testsuite/as/host-only.sh \
	testsuite/as/include.sh \
	testsuite/as/inline.sh \
	testsuite/as/labels.sh \
	testsuite/as/lines.sh \
	testsuite/as/macros.sh \
	testsuite/as/options.sh \
	testsuite/as/output.sh \
	testsuite/as/range.sh \
	testsuite/as/run.sh \
	testsuite/as/sections.sh \
	testsuite/as/site.sh \
	testsuite/as/symbols.sh \
	testsuite/as/syntax.sh \
	testsuite/as/text.sh \
	testsuite/as/tokens.sh

if HAVE_CHECK
check_PROGRAMS += testsuite/as/device/file testsuite/as/source testsuite/as/survey
TESTS += testsuite/as/device/file testsuite/as/source testsuite/as/survey

testsuite_as_device_file_SOURCES = testsuite/as/device/file.c $(UNIT_MAIN)
testsuite_as_device_file_CFLAGS = $(UNIT_CFLAGS)
testsuite_as_device_file_LDADD = $(ASM_LIBS) $(CHECK_LIBS)

testsuite_as_source_SOURCES = testsuite/as/source.c $(UNIT_MAIN)
testsuite_as_source_CFLAGS = $(UNIT_CFLAGS)
testsuite_as_source_LDADD = $(ASM_LIBS) $(CHECK_LIBS)

testsuite_as_survey_SOURCES = testsuite/as/survey.c $(UNIT_MAIN)
testsuite_as_survey_CFLAGS = $(UNIT_CFLAGS)
testsuite_as_survey_LDADD = $(ASM_LIBS) $(CHECK_LIBS)
endif
