# make [all | deps | test | lint | install | uninstall | dist | deb | clean]. README.md lists the targets that examples/ adds.
BUILD ?= build
CFLAGS ?= -O3 -g

# Each of these names is in both Debian 12 and Debian 13.
DEMO_PACKAGES := gcc libc6-dev make pkgconf libmsgpack-dev libarchive-dev zlib1g-dev libpng-dev \
	libdnnl-dev libcadical-dev libstb-dev libjansson-dev libpixman-1-dev nettle-dev jq
TEST_PACKAGES := libcmocka-dev bats time bzip2 xz-utils zstd zip mandoc groff-base python3-msgpack \
	bsdextrautils klayout yosys glpk-utils gnuplot-nox parallel curl dpkg-dev git procps
LINT_PACKAGES := clang-format clang-tidy libclang-rt-dev libomp-dev shellcheck mypy

# msgpack-c changed its pkg-config name in version 6.
MSGPACK = $(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
MODULES = $(MSGPACK) libarchive zlib libpng jansson pixman-1 nettle
# Looked up at first use, so that `make deps all` finds what `deps` has just installed.
once = $(eval $1 := $$(shell $2))$($1)
INCLUDES = $(call once,INCLUDES,pkg-config --cflags $(MODULES) stb | sed 's/\(^\| \)-I/ -isystem /g')
LIBRARIES = $(call once,LIBRARIES,pkg-config --libs $(MODULES))

LANGUAGE = -std=c11 -D_GNU_SOURCE -fopenmp -fno-math-errno -fno-trapping-math -Icommon $(INCLUDES)
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	-Wno-missing-field-initializers $(WERROR)
# `make V=1` shows the compiler's commands.
QUIET = $(if $(V),,@)
# CaDiCaL is a static library of C++. Its run-time library needs no package of headers.
LINK = $(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -o $@ $^ -Wl,--as-needed $(LIBRARIES) -ldnnl \
	-lcadical -l:libstdc++.so.6 -lm

LIBRARY_SOURCES := $(sort $(wildcard common/*/*.c common/*/*/*.c))
PROGRAM_SOURCES := $(wildcard bin/*.c)
TEST_SOURCES := $(wildcard tests/unit/*_test.c)
TEST_HELPERS := $(filter-out $(TEST_SOURCES),$(wildcard tests/unit/*.c))
SOURCES := $(LIBRARY_SOURCES) $(PROGRAM_SOURCES) $(wildcard tests/*/*.c)
HEADERS := $(wildcard common/*/*.h common/*/*/*.h tests/*/*.h)
objects = $(1:%.c=$(BUILD)/obj/%.o)

LIBRARY := $(BUILD)/libfabveil.a
PROGRAMS := $(PROGRAM_SOURCES:%.c=$(BUILD)/%) $(BUILD)/bin/fabveil-report
REPORT_PARTS := $(wildcard common/report/*) examples/fingerprint
UNIT_TESTS := $(TEST_SOURCES:tests/unit/%.c=$(BUILD)/tests/%)
WITH_PROGRAMS = PATH="$(abspath $(BUILD))/bin:$$PATH"

.PHONY: all deps demo-deps lint-deps test lint install uninstall dist deb clean always
.SECONDARY: $(call objects,$(SOURCES))
.DELETE_ON_ERROR:

all: $(PROGRAMS)

$(BUILD)/obj/%.o: %.c | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(call objects,$(wildcard common/data/*.c)): $(filter-out %.c %.h,$(wildcard common/data/*))

# ISO C leaves fused multiply-add off. These two are all products, and need it.
$(call objects,common/nn/thin_product.c common/nn/image/winograd.c): LANGUAGE += -ffp-contract=fast

$(LIBRARY): $(call objects,$(LIBRARY_SOURCES))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/%: $(BUILD)/obj/bin/%.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK)

# It finds its parts from where it lies, here as under the prefix.
$(BUILD)/bin/fabveil-report: bin/fabveil-report $(REPORT_PARTS)
	@install -Dt $(BUILD)/share/fabveil/report $(REPORT_PARTS)
	@install -D $< $@

$(BUILD)/tests/%: $(BUILD)/obj/tests/unit/%.o $(call objects,$(TEST_HELPERS)) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) -lcmocka

AS_ROOT = $(if $(filter 0,$(shell id -u)),,sudo)
install_packages = @dpkg -s $1 >/dev/null 2>&1 || { echo Installing $1 && $(AS_ROOT) apt-get -qq update && \
	$(AS_ROOT) env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends --no-upgrade $1 >/dev/null; }

# Beside goals that only build or run the demo, `deps` leaves out what the tests need.
OTHER_GOALS := $(filter-out deps,$(MAKECMDGOALS))
WANTS_TESTS := $(if $(OTHER_GOALS),$(filter-out all install demo demo-%,$(OTHER_GOALS)),yes)

deps:
	$(call install_packages,$(DEMO_PACKAGES) $(if $(WANTS_TESTS),$(TEST_PACKAGES)))

demo-deps:
	$(call install_packages,$(DEMO_PACKAGES))

lint-deps:
	$(call install_packages,$(LINT_PACKAGES))

# BATS may name some of the files in tests/, as in `make test BATS="stream attack"`.
test: $(PROGRAMS) $(UNIT_TESTS)
	@$(WITH_PROGRAMS) tests/run $(UNIT_TESTS) -- $(or $(BATS:%=tests/%.bats),tests)

# A tenth of the analyser's usual budget of paths, which keeps CI short.
ANALYSER := -Xclang -analyzer-config -Xclang max-nodes=22500

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(LANGUAGE) $(ANALYSER) 2>$@.log || { cat $@.log; exit 1; }
	@touch $@

SCRIPTS = $(shell grep -rlE '^\#!/usr/bin/env (bash|bats)' .ci bin common tests examples)
TYPED_PYTHON = $(wildcard examples/*/*.py)

lint: $(SOURCES:%.c=$(BUILD)/tidy/%.ok)
	@clang-format --dry-run --Werror $(SOURCES) $(HEADERS)
	@shellcheck --external-sources $(SCRIPTS)
	@$(if $(TYPED_PYTHON),mypy --strict --ignore-missing-imports --cache-dir=$(BUILD)/mypy $(TYPED_PYTHON))

PREFIX ?= /usr/local
PACKAGE_FOLDER ?= $(BUILD)
export PREFIX DESTDIR
INTO = "$$DESTDIR$$PREFIX"
VERSION = $(shell sed -n 's/.*define FABVEIL_VERSION "\(.*\)"/\1/p' common/base/provenance.h)
COMPLETIONS := share/bash-completion/completions
# Each rules.mk is a part of this Makefile, and of no use without it.
INSTALLED_EXAMPLES = $(filter-out %/rules.mk,$(wildcard examples/fingerprint \
	examples/sweep/* examples/designs/*.def.gz examples/library/demo.*))

# $(call each_installed,ACTION) calls ACTION with files, and their folder under the prefix.
each_installed = $(call $1,$(PROGRAMS),bin) $(call $1,$(wildcard *.md),share/doc/fabveil) \
	$(foreach n,1 5 7,$(call $1,$(wildcard man/*.$n),share/man/man$n)) \
	$(foreach file,$(INSTALLED_EXAMPLES),$(call $1,$(file),share/fabveil/$(dir $(file)))) \
	$(call $1,$(REPORT_PARTS),share/fabveil/report) \
	$(call $1,$(wildcard common/data/*.rules),share/fabveil/rules)
copy_files = for file in $1; do \
	install -Dm "$$(test -x $$file && echo 755 || echo 644)" -t $(INTO)/$2 $$file; done;
remove_files = for file in $(notdir $1); do rm -f $(INTO)/$2/$$file; done;

install: $(PROGRAMS)
	@set -e; $(call each_installed,copy_files)
	@set -e; umask 022; mkdir -p $(INTO)/$(COMPLETIONS); \
		common/cli/completion $^ >$(INTO)/$(COMPLETIONS)/fabveil; \
		for name in $(^F); do ln -sf fabveil $(INTO)/$(COMPLETIONS)/$$name; done

uninstall:
	@set -e; $(call each_installed,remove_files) $(call remove_files,fabveil $(PROGRAMS),$(COMPLETIONS))
	@for own in $(INTO)/share/fabveil $(INTO)/share/doc/fabveil; do \
		test ! -d "$$own" || find "$$own" -type d -empty -delete; done

# Of the last commit.
dist:
	@mkdir -p '$(PACKAGE_FOLDER)'
	git archive --prefix=fabveil-$(VERSION)/ -o '$(PACKAGE_FOLDER)/fabveil-$(VERSION).tar.gz' HEAD

# DEBFULLNAME and DEBEMAIL name the maintainer. xmorph has a /usr/bin/morph too.
ARCHITECTURE = $(shell dpkg --print-architecture)
define DEBIAN_CONTROL
Package: fabveil
Version: $(VERSION)
Architecture: $(ARCHITECTURE)
Maintainer: $(or $(DEBFULLNAME),fabveil) <$(or $(DEBEMAIL),root@localhost)>
Recommends: make
Suggests: bash-completion, parallel, slurm-client
Conflicts: xmorph
Section: electronics
Priority: optional
Description: measure what a chip layout leaks, and harden its cells
 Small filters that attack a layout split for manufacturing, as an untrusted
 foundry would, and edit standard cells against recognition from their images.
endef

# dpkg-shlibdeps will not start without a debian/control.
deb: export CONTROL = $(DEBIAN_CONTROL)
deb: BINARIES = $(PROGRAM_SOURCES:%.c=usr/%)
deb: $(PROGRAMS)
	@set -e; umask 022; work=$$(mktemp -d); trap 'rm -rf "$$work"' EXIT; tree=$$work/debian/fabveil; \
	package=$$(realpath '$(PACKAGE_FOLDER)')/fabveil_$(VERSION)_$(ARCHITECTURE).deb; \
	$(MAKE) -s install DESTDIR="$$tree" PREFIX=/usr; \
	cd "$$tree"; strip $(BINARIES); gzip -9n usr/share/man/*/*; mkdir DEBIAN; touch ../control; \
	libraries=$$(cd "$$work" && dpkg-shlibdeps -O $(BINARIES:%="$$tree"/%)); \
	find usr -type f -print0 | LC_ALL=C sort -z | xargs -0 md5sum >DEBIAN/md5sums; \
	printf '%s\n' "$$CONTROL" "$$(echo "$$libraries" | sed 's/^shlibs:Depends=/Depends: jq, /')" \
		"Installed-Size: $$(du -sk usr | cut -f1)" >DEBIAN/control; \
	dpkg-deb --root-owner-group -Zgzip --build . "$$package" >/dev/null; echo "$$package"

clean:
	rm -rf $(BUILD)

# Folders of examples/ and tests/ bring their own targets.
include $(wildcard examples/*/rules.mk tests/*/rules.mk)
-include $(SOURCES:%.c=$(BUILD)/obj/%.d)
