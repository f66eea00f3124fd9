SCRIPT_TESTS += \
	testsuite/ld/archives.sh \
	testsuite/ld/compiler.sh \
	testsuite/ld/default.sh \
	testsuite/ld/device-archives.sh \
	testsuite/ld/device-described.sh \
	testsuite/ld/device-errors.sh \
	testsuite/ld/device-gc.sh \
	testsuite/ld/device-modes.sh \
	testsuite/ld/device-symbols.sh \
	testsuite/ld/disagreement.sh \
	testsuite/ld/fixed-addresses.sh \
	testsuite/ld/gc-sections.sh \
	testsuite/ld/host-only.sh \
	testsuite/ld/inline-function.sh \
	testsuite/ld/interrupt.sh \
	testsuite/ld/map.sh \
	testsuite/ld/modes.sh \
	testsuite/ld/notes.sh \
	testsuite/ld/options.sh \
	testsuite/ld/output.sh \
	testsuite/ld/place-default.sh \
	testsuite/ld/place-heap.sh \
	testsuite/ld/place-neighbours.sh \
	testsuite/ld/place-static.sh \
	testsuite/ld/relocatable.sh \
	testsuite/ld/shared.sh \
	testsuite/ld/stack.sh
EXTRA_DIST += testsuite/ld/common.sh testsuite/ld/device.sh testsuite/ld/heap.c
