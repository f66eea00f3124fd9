amcexampledir = $(exampledir)/amc
dist_amcexample_DATA = \
	examples/amc/common.c examples/amc/common.h \
	examples/amc/curve-host.c examples/amc/curve.s examples/amc/horner.s \
	examples/amc/daxpy-host.c examples/amc/daxpy.s \
	examples/amc/dgemm-host.c examples/amc/dgemm.s
dist_amcexample_SCRIPTS = examples/amc/run.sh
