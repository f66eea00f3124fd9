exampledir = $(docdir)/examples
dist_example_DATA = \
	examples/decode.c examples/fade.c examples/lib.sh examples/main.c examples/matvec.c \
	examples/saxpy.s
dist_example_SCRIPTS = examples/by-hand.sh examples/demo.sh
include examples/amc/local.mk
