# A tool's man page is made from its --help and its page in doc/.

nodist_man1_MANS = \
	man/pim-as.1 man/pim-cc.1 man/pim-compare.1 man/pim-isagen.1 \
	man/pim-ld.1 man/pim-objdump.1 man/pim-opt.1 man/pim-sim.1
CLEANFILES += $(nodist_man1_MANS)
EXTRA_DIST += man/page.awk

man/pim-as.1: bin/pim-as$(EXEEXT) doc/pim-as.md
man/pim-cc.1: bin/pim-cc$(EXEEXT) doc/pim-cc.md
man/pim-compare.1: bin/pim-compare$(EXEEXT) doc/pim-compare.md
man/pim-isagen.1: bin/pim-isagen$(EXEEXT) doc/pim-isagen.md
man/pim-ld.1: bin/pim-ld$(EXEEXT) doc/pim-ld.md
man/pim-objdump.1: bin/pim-objdump$(EXEEXT) doc/pim-objdump.md
man/pim-opt.1: bin/pim-opt$(EXEEXT) doc/pim-opt.md
man/pim-sim.1: bin/pim-sim$(EXEEXT) doc/pim-sim.md

$(nodist_man1_MANS): man/page.awk
	$(AM_V_GEN)$(MKDIR_P) man && tool=`basename $@ .1` && help=`bin/$$tool --help` && \
	printf '%s\n' "$$help" | $(AWK) -f $(srcdir)/man/page.awk -v package='$(PACKAGE_STRING)' \
	    -v docdir='$(manualdir)' -v pages='$(nodist_man1_MANS)' - $(srcdir)/doc/$$tool.md >$@.new && \
	mv $@.new $@
