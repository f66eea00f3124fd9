check_PROGRAMS += testsuite/launch/words
testsuite_launch_words_SOURCES = \
	testsuite/launch/reference.c testsuite/launch/reference.h testsuite/launch/words.c
testsuite_launch_words_CFLAGS = $(AM_CFLAGS) -frounding-math -ffp-contract=off
testsuite_launch_words_LDADD = lib/libpimsim.la libisa/libisa.la -lm

SCRIPT_TESTS += \
	testsuite/launch/words.sh
