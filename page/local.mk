noinst_LIBRARIES += page/libpage.a
page_libpage_a_SOURCES = \
	page/canvas.c page/canvas.h \
	page/chart.h \
	page/columns.c \
	page/frame.c page/frame.h \
	page/heat.c \
	page/lanes.c \
	page/listing.c \
	page/markup.c page/markup.h \
	page/page.c page/page.h \
	page/roofline.c \
	page/scale.c page/scale.h \
	page/sections.c page/sections.h \
	page/stacks.c \
	page/summary.c \
	page/sweep.c \
	page/values.c page/values.h
page_libpage_a_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS)

# What a tool links to make pages; support/libsupport.a must follow it.
PAGE_LIBS = page/libpage.a $(JANSSON_LIBS) -lm
