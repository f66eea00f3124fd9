# Every page here is installed; isagen/local.mk adds the instruction reference.
dist_doc_DATA = $(srcdir)/doc/*.md doc/speed-up.svg

# The pages send their readers to the built-in descriptions and machines.
specdir = $(docdir)/isa-spec
spec_DATA = $(BUILTIN_ISAS) $(BUILTIN_MACHINES)
