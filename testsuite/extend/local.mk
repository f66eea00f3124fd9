EXTRA_DIST += testsuite/extend/lib.sh
SCRIPT_TESTS += \
	testsuite/extend/cache.sh \
	testsuite/extend/carried.sh \
	testsuite/extend/entries.sh \
	testsuite/extend/libm.sh \
	testsuite/extend/mistakes.sh \
	testsuite/extend/new-isa.sh \
	testsuite/extend/tutorial.sh

installcheck-local: installcheck-tutorial
.PHONY: installcheck-tutorial
installcheck-tutorial:
	PATH='$(DESTDIR)$(bindir)':"$$PATH" bash '$(abs_top_srcdir)/testsuite/extend/tutorial.sh'
