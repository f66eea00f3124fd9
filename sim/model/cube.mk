# The models of the memory cube, and of its vector units and lanes.
CUBE_SOURCES = \
	sim/model/access.h sim/model/activity.h sim/model/blame.h sim/model/cause.h \
	sim/model/bus.c sim/model/bus.h \
	sim/model/cube.c sim/model/cube.h \
	sim/model/feed.c sim/model/feed.h \
	sim/model/lane.c sim/model/lane.h sim/model/lane-figures.h \
	sim/model/moments.h \
	sim/model/quadrant.h \
	sim/model/refresh.h \
	sim/model/vault.c sim/model/vault.h \
	sim/model/vpu.c sim/model/vpu.h sim/model/vpu-memory.c sim/model/vpu-step.h
