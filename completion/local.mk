# bash-completion loads the file that has a command's name, so each tool gets a link.

bashcompletiondir = $(datadir)/bash-completion/completions
dist_bashcompletion_DATA = completion/pimutils.bash

.PHONY: install-completions uninstall-completions
install-data-local: install-completions
install-completions:
	$(MKDIR_P) '$(DESTDIR)$(bashcompletiondir)'
	for tool in $(bin_PROGRAMS); do \
	    ln -sf pimutils.bash '$(DESTDIR)$(bashcompletiondir)'/`basename $$tool` || exit; \
	done

uninstall-local: uninstall-completions
uninstall-completions:
	for tool in $(bin_PROGRAMS); do rm -f '$(DESTDIR)$(bashcompletiondir)'/`basename $$tool`; done
