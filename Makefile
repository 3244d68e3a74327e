# `make` builds the programs into bin/. The files in mk/ add tests, lint, benchmarks and packages.
VERSION := $(shell cat VERSION)
BUILD ?= build/release
BIN ?= bin
CFLAGS ?= -O2 -g

WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla
COMPILE_FLAGS = -std=c11 -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DROUSE_VERSION='"$(VERSION)"' \
	-Isrc -I$(BUILD)/gen $(WARNINGS)
LIBS = -Wl,--as-needed -lsqlite3 -lrt -pthread

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c src/*/*/*/*.c))
MAINS := $(wildcard bin/*.c)
PROGRAMS := $(MAINS:bin/%.c=$(BIN)/%)
LIBRARY := $(BUILD)/librouse.a

# Files compiled into the programs: each becomes $(BUILD)/gen/FILE.inc, a list of its bytes.
EMBEDDED := $(wildcard state-schema/[0-9]*.sql src/web/assets/* cron/crontab cron/rouse-tick.*)
GENERATED := $(EMBEDDED:%=$(BUILD)/gen/%.inc)

.PHONY: all clean
.SECONDARY:
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BIN)/notify-flush: LIBS += -lcurl

$(PROGRAMS): $(BIN)/%: $(BUILD)/bin/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(LIBRARY): $(SOURCES:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%.o: %.c VERSION | $(GENERATED)
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/gen/%.inc: %
	@mkdir -p $(@D)
	@od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

clean:
	rm -rf build $(PROGRAMS)

-include $(patsubst %.c,$(BUILD)/%.d,$(SOURCES) $(MAINS))
include $(wildcard mk/*.mk)
