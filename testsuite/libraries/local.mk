SCRIPT_TESTS += \
	testsuite/libraries/alloc.sh \
	testsuite/libraries/every-macro.sh \
	testsuite/libraries/exports.sh \
	testsuite/libraries/kernels.sh \
	testsuite/libraries/misuse.sh \
	testsuite/libraries/own-header.sh
EXTRA_DIST += testsuite/libraries/installed.sh testsuite/libraries/lib.sh

.PHONY: installcheck-libraries
installcheck-local: installcheck-libraries
installcheck-libraries:
	PATH='$(bindir)':"$$PATH" PKG_CONFIG_PATH='$(pkgconfigdir)' PKG_CONFIG='$(PKG_CONFIG)' \
	    CC='$(CC) $(SANITIZE_TOOLS)' top_srcdir='$(abs_top_srcdir)' \
	    bash $(srcdir)/testsuite/libraries/installed.sh
