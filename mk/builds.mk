# Other platforms, small builds and packages: see docs/platforms.md.
.PHONY: test-builds test-builds-full

test-builds:
	ci/test-builds

test-builds-full:
	BUILDS_FULL=1 ci/test-builds
