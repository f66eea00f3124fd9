# The model of the host: its core, its caches, and their coherence with PIM accesses.

CORE_SOURCES = \
	sim/model/cache.c sim/model/cache.h \
	sim/model/coherence.c \
	sim/model/core.c sim/model/core.h sim/model/core-state.h \
	sim/model/core-block.c \
	sim/model/core-library.c \
	sim/model/directory.c sim/model/directory.h \
	sim/model/hierarchy.c sim/model/hierarchy.h \
	sim/model/prefetch.h
