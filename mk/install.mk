# make install | uninstall [PREFIX=dir] [DESTDIR=dir], make dist and make deb; see INSTALL.
PREFIX ?= /usr/local
# Not every shell expands the ~ in PREFIX=~/.local.
override PREFIX := $(patsubst ~/%,$(HOME)/%,$(PREFIX))
BINDIR ?= $(PREFIX)/bin
LIBEXECDIR ?= $(PREFIX)/libexec
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/rouse
ZSHDIR ?= $(DATADIR)/zsh/$(if $(filter /usr,$(PREFIX)),vendor-completions,site-functions)

# The programs find each other beside their own file, so the one on the PATH is a link.
LINK = $(DESTDIR)$(BINDIR)/rouse
PROGRAM_DIR = $(DESTDIR)$(LIBEXECDIR)/rouse
SCHEMA_DIR = $(DESTDIR)$(DATADIR)/rouse
DOC_DIR = $(DESTDIR)$(DOCDIR)
COMMAND_PAGE = $(DESTDIR)$(MANDIR)/man1/rouse.1
CONFIG_PAGE = $(DESTDIR)$(MANDIR)/man5/rouse-config.5
COMPLETION = $(DESTDIR)$(DATADIR)/bash-completion/completions/rouse
ZSH_COMPLETION = $(DESTDIR)$(ZSHDIR)/_rouse

SCHEMAS = $(wildcard state-schema/*.json)
MANUAL = $(wildcard README.md CHANGELOG.md) $(shell find docs cron -type f | sort)
TARBALL = build/rouse-$(VERSION).tar.gz

.PHONY: install uninstall dist deb

install: all
	install -D -m 755 -t "$(PROGRAM_DIR)" $(PROGRAMS)
	umask 022 && mkdir -p "$(DESTDIR)$(BINDIR)"
	ln -sfr "$(PROGRAM_DIR)/rouse" "$(LINK)"
	install -D -m 644 -t "$(SCHEMA_DIR)" $(SCHEMAS)
	install -D -m 644 man/rouse.1 "$(COMMAND_PAGE)"
	install -D -m 644 man/rouse-config.5 "$(CONFIG_PAGE)"
	install -D -m 644 packaging/completion.bash "$(COMPLETION)"
	install -D -m 644 packaging/completion.zsh "$(ZSH_COMPLETION)"
	@for file in $(MANUAL); do install -D -m 644 $$file "$(DOC_DIR)/$$file" || exit; done

uninstall:
	rm -f "$(LINK)" "$(COMMAND_PAGE)" "$(CONFIG_PAGE)" "$(COMPLETION)" "$(ZSH_COMPLETION)"
	@rm -f $(foreach file,$(notdir $(PROGRAMS)),"$(PROGRAM_DIR)/$(file)") \
		$(foreach file,$(notdir $(SCHEMAS)),"$(SCHEMA_DIR)/$(file)") \
		$(foreach file,$(MANUAL),"$(DOC_DIR)/$(file)")
	@for folder in "$(PROGRAM_DIR)" "$(SCHEMA_DIR)" "$(DOC_DIR)"; do \
		[ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; done

dist:
	@mkdir -p build
	@packaging/make-dist rouse-$(VERSION) $(TARBALL)
	@echo $(TARBALL)

deb:
	@mk/install-packages build deb
	@+MAKE='$(MAKE) $(PARALLEL)' packaging/make-deb $(VERSION) build/deb
