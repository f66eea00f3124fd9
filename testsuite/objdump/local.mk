SCRIPT_TESTS += \
	testsuite/objdump/any-word.sh \
	testsuite/objdump/bad-input.sh \
	testsuite/objdump/bad-site.sh \
	testsuite/objdump/damage.sh \
	testsuite/objdump/device-round-trip.sh \
	testsuite/objdump/in-place.sh \
	testsuite/objdump/like-gnu.sh \
	testsuite/objdump/one-symbol.sh \
	testsuite/objdump/raw-sites.sh \
	testsuite/objdump/round-trip.sh \
	testsuite/objdump/source.sh \
	testsuite/objdump/symbols.sh
