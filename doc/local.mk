# Every page here is installed; isagen/local.mk adds the instruction reference.
dist_doc_DATA = $(srcdir)/doc/*.md doc/speed-up.svg
