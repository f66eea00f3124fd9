SCRIPT_TESTS += \
	testsuite/package/completion.sh \
	testsuite/package/man.sh \
	testsuite/package/prefix.sh \
	testsuite/package/vim.sh
