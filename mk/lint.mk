# make lint [FILES="path..."]. A C file is checked again only when it or what it includes changes.
LINT = build/lint
FILES ?= $(shell find .ci bin cron mk src tests $(wildcard packaging) -type f 2>/dev/null | sort)
LINT_FILES = $(wildcard $(FILES))
LINT_C = $(filter %.c %.h,$(LINT_FILES))
LINT_PYTHON = $(filter %.py,$(LINT_FILES))
LINT_SHELL = $(sort $(filter %.bash %.bats %.sh,$(LINT_FILES)) \
	$(shell awk 'FNR == 1 && /^.!.*[\/ ](ba)?sh$$/ { print FILENAME } { nextfile }' /dev/null $(LINT_FILES)))
LINT_FLAGS = $(COMPILE_FLAGS) -Itests -Werror
# The analyzer's default budget of steps for a function makes it ten times slower.
TIDY_FLAGS = -fno-caret-diagnostics -Xclang -analyzer-config -Xclang max-nodes=15000

.PHONY: lint lint-acts lint-circles lint-compile lint-format lint-headers lint-layers lint-python lint-shell lint-sql

lint:
	@mk/install-packages build demo test lint
	@+$(MAKE) -s -k -O $(PARALLEL) lint-shell lint-sql lint-format lint-layers lint-acts lint-circles lint-headers lint-python lint-compile
	@echo 'lint: clean'

lint-format:
	$(if $(LINT_C),clang-format --dry-run -Werror $(LINT_C))

lint-layers:
	awk -f mk/layers.awk /dev/null $(filter src/%,$(LINT_C))

lint-acts:
	awk -f mk/acts.awk /dev/null $(filter src/%,$(LINT_C))

# A .c file and its header count as one. tsort fails on a circle, and names it. Left out are the
# three files that list what implements their header, and each client, whose files share one header.
lint-circles:
	grep -rE '^.include "' src --exclude=runtime.c --exclude=channel.c --exclude=config.c \
		--exclude-dir=claude --exclude-dir=codex --exclude-dir=opencode | \
		sed -E 's|src/(.*)\.[ch]:.include "(.*)\.h"|\1 \2|' | tsort >/dev/null

# All headers in one file, in both orders: no two may declare the same name.
lint-headers:
	for order in cat tac; do find src -name '*.h' | sort | $$order | sed 's|src/\(.*\)|#include "\1"|' | \
		$(CC) $(LINT_FLAGS) -fsyntax-only -x c - || exit; done

lint-python:
	$(if $(LINT_PYTHON),flake8 $(LINT_PYTHON))

lint-shell:
	$(if $(LINT_SHELL),shellcheck --format=gcc $(LINT_SHELL))

# The commoner of what SQLite 3.34 lacks.
lint-sql:
	! grep -nE -e "->>|[a-z] -> '|RETURNING|DROP COLUMN|MATERIALIZED|(RIGHT|FULL) (OUTER )?JOIN|DISTINCT FROM" \
		-e "\) STRICT|\<(unixepoch|concat)\(|\<format\('" \
		state-schema/*.sql $(filter %.c %.h %.bash %.bats,$(LINT_FILES))

ifneq ($(filter lint-compile,$(MAKECMDGOALS)),)
lint-compile: $(patsubst %.c,$(LINT)/%.ok,$(filter %.c,$(LINT_C)))
-include $(patsubst %.c,$(LINT)/%.d,$(filter %.c,$(LINT_C)))
endif

# gcc finds some faults only while it optimises.
$(LINT)/%.ok: %.c .clang-tidy tests/.clang-tidy | $(GENERATED)
	mkdir -p $(@D)
	gcc $(LINT_FLAGS) -O2 -MMD -MP -MT $@ -MF $(@:.ok=.d) -S -o /dev/null $<
	clang $(LINT_FLAGS) -fsyntax-only $<
	clang-tidy --quiet $< -- $(LINT_FLAGS) $(TIDY_FLAGS)
	touch $@
