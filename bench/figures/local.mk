# 'make figures' draws figure-5.svg, figure-6.svg and figure-7.svg in the build directory.

EXTRA_DIST += bench/figures/figures.sh bench/figures/figures.jq
CLEANFILES += figure-5.svg figure-6.svg figure-7.svg

check_PROGRAMS += bench/draw-columns
bench_draw_columns_SOURCES = bench/figures/draw-columns.c
bench_draw_columns_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)
bench_draw_columns_LDADD = $(PAGE_LIBS) support/libsupport.a

.PHONY: figures
figures: all bench/draw-columns$(EXEEXT)
	@PATH='$(abs_top_builddir)/bin:$(abs_top_builddir)/bench':"$$PATH" \
	bash '$(abs_top_srcdir)'/bench/figures/figures.sh $(FIGURES)
