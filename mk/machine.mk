# make test-machine [ONLY="topic..."] [FILTER=regex]: the package in a guest; see docs/dev/testing.md.
MACHINE ?= build/machine

.PHONY: test-machine

test-machine:
	@mk/install-packages build demo test test-machine
	@tests/machine/build-guest '$(MACHINE)'
	@+$(MAKE) -s $(PARALLEL) deb $(STANDIN) >/dev/null
	@tests/machine/run '$(MACHINE)' build/rouse_$(VERSION)_amd64.deb $(call topics,tests/machine/%.bats)
