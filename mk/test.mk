# make test | test-live [ONLY="topic..."] [FILTER=regex] [TAGS=main-loop] [CLAUDE_VERSION=...]; see docs/dev/testing.md.
# A real client that is starting takes two cores, and starves another of the time to redraw.
LIVE_JOBS := $(or $(JOBS),1)
# A scenario spends half of its time waiting for a screen or a process.
TEST_JOBS := $(or $(JOBS),$(shell echo $$((3 * $$(nproc)))))
JOBS ?= $(shell nproc)
CLIENTS ?= build/clients
INSTALL_NTFY = tests/live/install-conda ntfy 2.21.0

CHECKED = build/san
SANITIZE = -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# With its two runtimes as shared libraries, gcc's UBSan ignores log_path.
STATIC_RUNTIMES = $(if $(findstring clang,$(shell $(CC) --version)),,-static-libasan -static-libubsan)
PARALLEL = --no-print-directory $(if $(findstring -j,$(MAKEFLAGS)),,-j$(JOBS))
BUILD_CHECKED = $(MAKE) -s $(PARALLEL) BUILD=$(CHECKED) BIN=$(CHECKED)/bin \
	CFLAGS='-O1 -g $(SANITIZE)' LDFLAGS='-no-pie $(STATIC_RUNTIMES)'

topics = $(sort $(wildcard $(foreach topic,$(or $(ONLY),*),$(subst %,$(topic),$(1)))))
UNITS = $(patsubst %.c,$(CHECKED)/%,$(call topics,tests/unit/%_test.c))
SCENARIOS = $(call topics,tests/scenarios/%.bats)
LIVE_FILES = $(call topics,tests/live/%.bats)
LIVE = $(if $(TAGS),$(shell grep -l '^. bats test_tags=.*$(TAGS)' $(LIVE_FILES) /dev/null),$(LIVE_FILES))

SUPPORT_SOURCES := $(wildcard tests/support/*.c)
STANDIN_SOURCES := $(wildcard tests/support/standin/*.c)
STANDIN := $(if $(STANDIN_SOURCES),build/standin/claude)

.PHONY: test test-live test-programs

test:
	@mk/install-packages build demo test
	-@tests/support/install-jq build/jq
	@+$(BUILD_CHECKED) $(UNITS) $(if $(SCENARIOS),test-programs,$(CHECKED)/librouse.a)
	@JOBS=$(TEST_JOBS) tests/support/run test $(SCENARIOS) $(UNITS)

# Without one of the servers its tests fail, and the others still run.
test-live:
	@mk/install-packages build demo test test-live $(if $(TAGS),,test-live-all)
	@tests/live/install-clients '$(CLIENTS)'
	-@$(if $(filter tests/live/ntfy%,$(LIVE)),$(INSTALL_NTFY))
	-@$(if $(filter %_firefox.bats,$(LIVE)),tests/live/install-conda geckodriver 0.37.1)
	-@$(if $(filter %/web.bats,$(LIVE)),tests/live/unpack-servers build/servers)
	@+$(BUILD_CHECKED) test-programs
	@CLIENTS="$$(realpath '$(CLIENTS)')" JOBS=$(LIVE_JOBS) tests/support/run test-live $(LIVE)

test-programs: $(PROGRAMS) $(STANDIN)

$(BUILD)/tests/%.o: COMPILE_FLAGS += -Itests

$(BUILD)/tests/unit/%_test: $(BUILD)/tests/unit/%_test.o $(SUPPORT_SOURCES:%.c=$(BUILD)/%.o) $(LIBRARY)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(LIBRARY) $(LIBS) -lcurl $$(pkg-config --libs check)

# The tests measure the stand-in's memory and start it by the hundred, so it is never sanitized.
build/standin/claude: $(STANDIN_SOURCES) $(wildcard tests/support/standin/*.h)
	@mkdir -p $(@D)
	$(CC) -std=c11 -D_GNU_SOURCE $(WARNINGS) -O1 -g -o $@ $(STANDIN_SOURCES)

ifeq ($(BUILD),$(CHECKED))
$(PROGRAMS): $(BUILD)/tests/support/sanitizer.o
$(BUILD)/tests/support/sanitizer.o: COMPILE_FLAGS += -DREPORT_DIR='"$(CURDIR)/$(CHECKED)/reports"'
endif

-include $(wildcard $(BUILD)/tests/*/*.d)
