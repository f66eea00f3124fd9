EXTRA_DIST += \
	debian/changelog debian/control debian/copyright debian/pimutils.lintian-overrides \
	debian/rules debian/source/format debian/source/lintian-overrides
