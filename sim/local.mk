include sim/model/core.mk
include sim/model/cube.mk

# The models, for tools and tests. libpimsim compiles them again with its own flags.
noinst_LIBRARIES += sim/libmodel.a
sim_libmodel_a_SOURCES = $(CORE_SOURCES) $(CUBE_SOURCES)
MODEL_LIBS = sim/libmodel.a

BUILT_SOURCES += sim/lanes.inc
CLEANFILES += sim/lanes.inc
sim/lanes.inc: $(ISAGEN) $(BUILTIN_ISAS)
	$(AM_V_GEN)$(MKDIR_P) sim && $(ISAGEN) --emit=lanes -o $@ $(BUILTIN_ISAS)

# Registers hold untyped bits, and x86 fuses nothing that it is not told to.
RUNTIME_CFLAGS = $(BASE_CFLAGS) -fvisibility=hidden -fno-strict-aliasing -ffp-contract=off

# The lane loops, once for each kind of host.
LANES_CFLAGS = $(RUNTIME_CFLAGS) -fopenmp-simd -fno-math-errno -fno-trapping-math
LANES_LIBS = sim/liblanes-avx512.la sim/liblanes-avx2.la sim/liblanes-sse2.la
noinst_LTLIBRARIES += $(LANES_LIBS)
sim_liblanes_avx512_la_SOURCES = sim/runtime/lanes.c
sim_liblanes_avx512_la_CFLAGS = $(LANES_CFLAGS) -mfma -mavx512f -mavx512dq -mavx512vl -mavx512bw
sim_liblanes_avx2_la_SOURCES = sim/runtime/lanes.c
sim_liblanes_avx2_la_CFLAGS = $(LANES_CFLAGS) -mfma -mavx2 -mno-avx512f
sim_liblanes_sse2_la_SOURCES = sim/runtime/lanes.c
sim_liblanes_sse2_la_CFLAGS = $(LANES_CFLAGS) -mno-sse3
$(sim_liblanes_avx512_la_OBJECTS) $(sim_liblanes_avx2_la_OBJECTS) \
	$(sim_liblanes_sse2_la_OBJECTS): sim/lanes.inc

lib_LTLIBRARIES += lib/libpimsim.la
lib_libpimsim_la_SOURCES = \
	$(CORE_SOURCES) $(CUBE_SOURCES) \
	sim/channel.h \
	sim/runtime/account.c sim/runtime/account.h \
	sim/runtime/batch.h \
	sim/runtime/block.c sim/runtime/block.h \
	sim/runtime/cache.c \
	sim/runtime/carried.c sim/runtime/carried.h \
	sim/runtime/charge.c sim/runtime/charge.h \
	sim/runtime/check.c sim/runtime/check.h \
	sim/runtime/context.c sim/runtime/context.h \
	sim/runtime/debugger.c sim/runtime/debugger.h \
	sim/runtime/decode.c \
	sim/runtime/device.c sim/runtime/device.h \
	sim/runtime/dialect.c sim/runtime/dialect.h \
	sim/runtime/entries.c sim/runtime/entries.h \
	sim/runtime/entry.S sim/runtime/host.h \
	sim/runtime/failure.c sim/runtime/failure.h \
	sim/runtime/fma.c sim/runtime/fma.h \
	sim/runtime/fold.c sim/runtime/fold.h \
	sim/runtime/image.c sim/runtime/image.h \
	sim/runtime/issue.c \
	sim/runtime/kernel.c sim/runtime/kernel.h \
	sim/runtime/lane.h \
	sim/runtime/layout.c sim/runtime/layout.h \
	sim/runtime/ledger.c sim/runtime/ledger.h \
	sim/runtime/local.c \
	sim/runtime/log.c sim/runtime/log.h \
	sim/runtime/meaning.h \
	sim/runtime/probe.c sim/runtime/probe.h \
	sim/runtime/query.c \
	sim/runtime/rebind.c \
	sim/runtime/region.c sim/runtime/region.h sim/runtime/region-edges.S \
	sim/runtime/routine.c sim/runtime/routine.h \
	sim/runtime/session.c sim/runtime/session.h \
	sim/runtime/signals.c sim/runtime/signals.h \
	sim/runtime/simd.c \
	sim/runtime/site.h \
	sim/runtime/stack.c \
	sim/runtime/system.c sim/runtime/system.h \
	sim/runtime/timing.c sim/runtime/timing.h \
	sim/runtime/trace.c sim/runtime/trace.h \
	sim/runtime/word.c sim/runtime/word.h \
	sim/rvu/extract.c \
	sim/rvu/memory.c
lib_libpimsim_la_CFLAGS = $(RUNTIME_CFLAGS)
# Not in CFLAGS: libtool would link with half of these flags, and so with UBSan's library.
lib_libpimsim_la_CPPFLAGS = $(AM_CPPFLAGS) $(SANITIZE_RUNTIME)
lib_libpimsim_la_LIBADD = $(LANES_LIBS) $(RUNTIME_LIBISA)
# Lazy binding needs more stack than the simulator does, and its handlers outlive dlclose.
lib_libpimsim_la_LDFLAGS = -version-info 2:0:2 -Wl,-z,now -Wl,-z,nodelete \
	-Wl,--defsym=__libc_start_main=pimsim_start_main \
	-Wl,--version-script=$(srcdir)/sim/runtime/exports.map
EXTRA_lib_libpimsim_la_DEPENDENCIES = sim/runtime/exports.map
EXTRA_DIST += sim/runtime/exports.map

include sim/hmc/local.mk
include sim/launch/local.mk
include sim/place/local.mk
