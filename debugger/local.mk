# gdb's commands. The script finds the rest from its own place, so it runs where it stands.

gdbscriptdir = $(pkgdatadir)/gdb
dist_gdbscript_DATA = debugger/pim-gdb.py

gdbmodulesdir = $(gdbscriptdir)/pimgdb
dist_gdbmodules_DATA = \
	debugger/pimgdb/__init__.py \
	debugger/pimgdb/commands.py \
	debugger/pimgdb/frames.py \
	debugger/pimgdb/lanes.py \
	debugger/pimgdb/listing.py \
	debugger/pimgdb/simulator.py \
	debugger/pimgdb/spelling.py \
	debugger/pimgdb/stops.py \
	debugger/pimgdb/vpus.py

# gdb looks for a library's script under the whole path of its real file.
gdb_auto_load = $(DESTDIR)$(datadir)/gdb/auto-load$(libdir)
libpimsim_file = $$(sed -n "s/^library_names='\([^ ]*\) .*/\1/p" lib/libpimsim.la)

.PHONY: install-auto-load uninstall-auto-load
install-data-local: install-auto-load
install-auto-load: lib/libpimsim.la
	$(MKDIR_P) '$(gdb_auto_load)'
	ln -sfr '$(DESTDIR)$(gdbscriptdir)/pim-gdb.py' '$(gdb_auto_load)'/$(libpimsim_file)-gdb.py

uninstall-local: uninstall-auto-load
uninstall-auto-load:
	rm -f '$(gdb_auto_load)'/libpimsim.so.*-gdb.py

.PHONY: installcheck-debugger
installcheck-local: installcheck-debugger
installcheck-debugger:
	PATH='$(bindir)':"$$PATH" top_srcdir='$(abs_top_srcdir)' \
	    bash $(srcdir)/testsuite/debug/installed.sh '$(datadir)' || [ $$? = 77 ]
