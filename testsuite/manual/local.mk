EXTRA_DIST += testsuite/manual/lib.sh
SCRIPT_TESTS += \
	testsuite/manual/links.sh \
	testsuite/manual/readme.sh \
	testsuite/manual/runner.sh \
	testsuite/manual/tutorial-c.sh \
	testsuite/manual/tutorial.sh

installcheck-local: installcheck-tutorial
.PHONY: installcheck-tutorial
installcheck-tutorial:
	PATH='$(DESTDIR)$(bindir)':"$$PATH" bash '$(abs_top_srcdir)/testsuite/manual/tutorial.sh'
