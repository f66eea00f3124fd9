lib_libpimsim_la_SOURCES += sim/hmc/commands.c sim/hmc/timing.c

nodist_reference_DATA += doc/hmc-instructions.md
doc/hmc-instructions.md: $(ISAGEN) $(srcdir)/isa-spec/hmc.isa
	$(AM_V_GEN)$(MKDIR_P) doc && $(ISAGEN) --emit=manual -o $@ $(srcdir)/isa-spec/hmc.isa
