exampledir = $(docdir)/examples
dist_example_DATA = examples/main.c examples/saxpy.s
dist_example_SCRIPTS = examples/demo.sh
