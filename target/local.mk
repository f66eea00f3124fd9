noinst_LIBRARIES += target/libtarget.a
target_libtarget_a_SOURCES = target/target.c target/target.h
target_libtarget_a_SOURCES += target/atomics.c target/atomics.h
target_libtarget_a_SOURCES += target/pipeline.c target/pipeline.h target/access.h target/hazards.c

# What a tool links to read its command line and know its target.
TARGET_LIBS = target/libtarget.a isagen/libisagen.a libisa/libisa.la support/libsupport.a
