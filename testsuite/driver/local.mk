SCRIPT_TESTS += \
	testsuite/driver/arguments.sh \
	testsuite/driver/assembly.sh \
	testsuite/driver/cmake.sh \
	testsuite/driver/compare-differs.sh \
	testsuite/driver/compare-input.sh \
	testsuite/driver/compare-trouble.sh \
	testsuite/driver/compare.sh \
	testsuite/driver/configure.sh \
	testsuite/driver/coverage.sh \
	testsuite/driver/cxx.sh \
	testsuite/driver/debug.sh \
	testsuite/driver/dependencies.sh \
	testsuite/driver/device.sh \
	testsuite/driver/errors.sh \
	testsuite/driver/exclude.sh \
	testsuite/driver/fast-math.sh \
	testsuite/driver/fusing.sh \
	testsuite/driver/intel-gather.sh \
	testsuite/driver/linking.sh \
	testsuite/driver/make.sh \
	testsuite/driver/newcomer.sh \
	testsuite/driver/offload-off.sh \
	testsuite/driver/openmp.sh \
	testsuite/driver/own-code.sh \
	testsuite/driver/own-options.sh \
	testsuite/driver/save-temps.sh \
	testsuite/driver/stages.sh \
	testsuite/driver/void.sh
EXTRA_DIST += testsuite/driver/lib.sh testsuite/driver/self-build.sh

# Builds the tools again with CC='pim-cc $(PIM_FLAGS)', in self/, and tests those.
.PHONY: check-self
check-self: all
	top_srcdir='$(abs_top_srcdir)' top_builddir='$(abs_top_builddir)' \
		bash '$(abs_top_srcdir)/testsuite/driver/self-build.sh' self $(PIM_FLAGS)

clean-local:
	rm -rf self
