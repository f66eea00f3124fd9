BENCHMARKS += bench/host-model.sh
EXTRA_DIST += \
	bench/host/harness.c bench/host/harness.h \
	bench/host/loops.c bench/host/loops.h \
	bench/host/main.c \
	bench/host/no-cube.machine \
	bench/host/survey.c
