lib_libpimsim_la_SOURCES += sim/place/alloc.c sim/place/turns.h

# pim-ld links it only beside libpimsim, which supplies pim_sim_parameter.
lib_LTLIBRARIES += lib/libpimplace.la
lib_libpimplace_la_SOURCES = \
	sim/place/heap.c sim/place/heap.h sim/place/interpose.c sim/place/turns.h
lib_libpimplace_la_CFLAGS = $(BASE_CFLAGS) -fno-strict-aliasing -fno-semantic-interposition -fno-plt
lib_libpimplace_la_CPPFLAGS = $(AM_CPPFLAGS) $(SANITIZE_RUNTIME)
lib_libpimplace_la_LDFLAGS = -version-info 0:0:0 \
	-Wl,--version-script=$(srcdir)/sim/place/exports.map
EXTRA_lib_libpimplace_la_DEPENDENCIES = sim/place/exports.map
EXTRA_DIST += sim/place/exports.map
