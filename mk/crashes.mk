# make crashes [ONLY="mishap..."]: the long run of what tests/live/crashes.bats samples.
SHIM = build/crash-shim.so

.PHONY: crashes

crashes:
	@mk/install-packages build demo test
	@+$(MAKE) -s $(PARALLEL) all $(STANDIN) $(SHIM)
	@ROUSE_BIN="$$(realpath $(BIN))" JOBS=$(JOBS) tests/crash/run $(ONLY)

test-live: $(SHIM)

$(SHIM): tests/crash/shim.c
	@mkdir -p $(@D)
	@$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -shared -fPIC -o $@ $<
