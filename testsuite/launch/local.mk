check_PROGRAMS += testsuite/launch/words
testsuite_launch_words_SOURCES = \
	testsuite/launch/reference.c testsuite/launch/reference.h testsuite/launch/words.c
testsuite_launch_words_CFLAGS = $(AM_CFLAGS) -frounding-math -ffp-contract=off
testsuite_launch_words_LDADD = lib/libpimsim.la libisa/libisa.la -lm

EXTRA_DIST += \
	testsuite/launch/jobs.c testsuite/launch/jobs.s testsuite/launch/lib.sh testsuite/launch/try.c
SCRIPT_TESTS += \
	testsuite/launch/extension.sh \
	testsuite/launch/faults.sh \
	testsuite/launch/jobs.sh \
	testsuite/launch/large-image.sh \
	testsuite/launch/libraries.sh \
	testsuite/launch/masked-flops.sh \
	testsuite/launch/plain-isa.sh \
	testsuite/launch/stalls.sh \
	testsuite/launch/words.sh
