# Each fuzz target is a tool's objects under another main (fuzz.h), so it follows the tool's
# own list of sources. `make check` runs them briefly, and `make fuzz` under libFuzzer (fuzz.sh).

ALL_FUZZ_TARGETS = description instruction source assembly object link replay report
FUZZERS = \
	testsuite/fuzz/description \
	testsuite/fuzz/instruction \
	testsuite/fuzz/source \
	testsuite/fuzz/assembly \
	testsuite/fuzz/object \
	testsuite/fuzz/link \
	testsuite/fuzz/replay \
	testsuite/fuzz/report
check_PROGRAMS += $(FUZZERS)

check_LIBRARIES += testsuite/fuzz/libfuzz.a
testsuite_fuzz_libfuzz_a_SOURCES = \
	testsuite/fuzz/fuzz.c testsuite/fuzz/fuzz.h \
	testsuite/fuzz/main.c \
	testsuite/fuzz/round-trip.c testsuite/fuzz/round-trip.h
FUZZ_CPPFLAGS = $(AM_CPPFLAGS) $(LIBELF_CFLAGS) $(JANSSON_CFLAGS)
FUZZ_WRAPS = -Wl,--wrap=main,--wrap=exit,--wrap=atexit
FUZZ_HARNESS = testsuite/fuzz/libfuzz.a $(FUZZ_ENGINE)

testsuite_fuzz_description_SOURCES = testsuite/fuzz/description.c
testsuite_fuzz_description_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_description_LDADD = $(FUZZ_HARNESS) $(bin_pim_isagen_OBJECTS) $(bin_pim_isagen_LDADD)
testsuite_fuzz_description_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-isagen$(EXEEXT)

testsuite_fuzz_instruction_SOURCES = testsuite/fuzz/instruction.c
testsuite_fuzz_instruction_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_instruction_LDADD = $(FUZZ_HARNESS) $(bin_pim_objdump_OBJECTS) $(bin_pim_objdump_LDADD)
testsuite_fuzz_instruction_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-objdump$(EXEEXT)

testsuite_fuzz_source_SOURCES = testsuite/fuzz/source.c
testsuite_fuzz_source_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_source_LDADD = $(FUZZ_HARNESS) $(bin_pim_cc_OBJECTS) $(bin_pim_cc_LDADD)
testsuite_fuzz_source_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-cc$(EXEEXT)

testsuite_fuzz_assembly_SOURCES = testsuite/fuzz/assembly.c
testsuite_fuzz_assembly_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_assembly_LDADD = $(FUZZ_HARNESS) $(bin_pim_opt_OBJECTS) $(PROFILE_LIBS) $(bin_pim_opt_LDADD)
testsuite_fuzz_assembly_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-opt$(EXEEXT) $(PROFILE_LIBS)

testsuite_fuzz_object_SOURCES = testsuite/fuzz/object.c
testsuite_fuzz_object_CPPFLAGS = $(FUZZ_CPPFLAGS)
testsuite_fuzz_object_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_object_LDADD = $(FUZZ_HARNESS) $(bin_pim_objdump_OBJECTS) $(bin_pim_objdump_LDADD)
testsuite_fuzz_object_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-objdump$(EXEEXT)

testsuite_fuzz_link_SOURCES = testsuite/fuzz/link.c
testsuite_fuzz_link_CPPFLAGS = $(FUZZ_CPPFLAGS)
testsuite_fuzz_link_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_link_LDADD = $(FUZZ_HARNESS) $(bin_pim_ld_OBJECTS) $(bin_pim_ld_LDADD)
testsuite_fuzz_link_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-ld$(EXEEXT)

testsuite_fuzz_replay_SOURCES = testsuite/fuzz/replay.c
testsuite_fuzz_replay_CPPFLAGS = $(FUZZ_CPPFLAGS)
testsuite_fuzz_replay_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_replay_LDADD = $(FUZZ_HARNESS) $(bin_pim_sim_OBJECTS) $(bin_pim_sim_LDADD)
testsuite_fuzz_replay_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-sim$(EXEEXT)

testsuite_fuzz_report_SOURCES = testsuite/fuzz/report.c
testsuite_fuzz_report_CPPFLAGS = $(FUZZ_CPPFLAGS)
testsuite_fuzz_report_LDFLAGS = $(FUZZ_WRAPS)
testsuite_fuzz_report_LDADD = $(FUZZ_HARNESS) $(bin_pim_compare_OBJECTS) $(bin_pim_compare_LDADD)
testsuite_fuzz_report_DEPENDENCIES = testsuite/fuzz/libfuzz.a bin/pim-compare$(EXEEXT)

SCRIPT_TESTS += testsuite/fuzz/findings.sh testsuite/fuzz/seeded.sh
EXTRA_DIST += \
	testsuite/fuzz/device.s testsuite/fuzz/kernel.s \
	testsuite/fuzz/fuzz.sh testsuite/fuzz/quoted.awk testsuite/fuzz/seeds.sh

FUZZ_CC = clang
FUZZ_SECONDS = 600
FUZZ_TARGETS = $(ALL_FUZZ_TARGETS)
.PHONY: fuzz
fuzz: all
	@$(AM_TESTS_ENVIRONMENT) MAKE='$(MAKE)' FUZZ_CC='$(FUZZ_CC)' \
		bash $(srcdir)/testsuite/fuzz/fuzz.sh $(FUZZ_SECONDS) $(FUZZ_TARGETS)

distclean-local:
	rm -rf fuzz
