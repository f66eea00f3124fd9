# The manual is installed as it lies in the source tree, beside the examples and the built-in
# descriptions, so that its links work in both. isagen/local.mk adds the instruction reference.
dist_doc_DATA = README.md

manualdir = $(docdir)/doc
dist_manual_DATA = $(srcdir)/doc/*.md doc/speed-up.svg

specdir = $(docdir)/isa-spec
spec_DATA = $(BUILTIN_ISAS) $(BUILTIN_MACHINES)
