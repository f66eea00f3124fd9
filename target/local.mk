# What a tool links to read its command line and know its target.
TARGET_LIBS = support/libsupport.a
