# make bench [ONLY="quiet sessions"]; see docs/dev/performance.md.
BENCH_TOOLS = $(BUILD)/tests/bench/cpu $(BUILD)/tests/bench/lines

.PHONY: bench

bench:
	@mk/install-packages build demo test bench
	@+$(MAKE) -s $(PARALLEL) all build/standin/claude $(BENCH_TOOLS)
	@ROUSE_BIN="$$(realpath $(BIN))" TOOLS="$$(realpath $(BUILD)/tests/bench)" tests/bench/run $(ONLY)

$(BENCH_TOOLS): %: %.o $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)
