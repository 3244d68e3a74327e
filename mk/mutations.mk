# make mutations [FILTER=regex] [TRIES=10]: breaks each guard, gate and proof; see docs/dev/testing.md.
TRIES ?= 10

.PHONY: mutations

mutations: $(GENERATED)
	@mk/install-packages build demo test lint test-live
	@+$(MAKE) -s $(STANDIN)
	@env -u MAKEFLAGS tests/live/isolate python3 -B tests/mutations/run.py \
		$(JOBS) '$(FILTER)' $(TRIES) $(COMPILE_FLAGS)
