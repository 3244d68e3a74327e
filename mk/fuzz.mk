# make fuzz [ONLY="target..."] [FUZZ_SECONDS=600]; see docs/dev/testing.md.
FUZZ_SECONDS ?= 600
FUZZED = build/fuzz
FUZZ_TARGETS = $(patsubst tests/fuzz/%_fuzz.c,%,$(call topics,tests/fuzz/%_fuzz.c))

.PHONY: fuzz

fuzz:
	@mk/install-packages build fuzz
	@+$(MAKE) -s $(PARALLEL) CC=clang BUILD=$(FUZZED) \
		CFLAGS='-O1 -g $(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZ_TARGETS:%=$(FUZZED)/tests/fuzz/%_fuzz)
	@tests/fuzz/run $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/tests/fuzz/%_fuzz: $(BUILD)/tests/fuzz/%_fuzz.o $(BUILD)/tests/fuzz/fuzz.o $(LIBRARY)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)
