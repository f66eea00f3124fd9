bin_pim_opt_SOURCES += \
	opt/pack/depend.c opt/pack/depend.h \
	opt/pack/layout.c opt/pack/layout.h \
	opt/pack/macros.c \
	opt/pack/pack.c opt/pack/pack.h \
	opt/pack/program.c opt/pack/program.h \
	opt/pack/schedule.c opt/pack/schedule.h \
	opt/pack/targets.c \
	opt/pack/word.c opt/pack/word.h \
	opt/pack/write.c
