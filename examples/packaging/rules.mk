# make install | uninstall [PREFIX=/usr/local] [DESTDIR=]; make dist | deb
PREFIX ?= /usr/local
export PREFIX DESTDIR
PACKAGING := examples/packaging
VERSION = $(shell sed -n 's/.*define FABVEIL_VERSION "\(.*\)"/\1/p' common/base/provenance.h)

.PHONY: install uninstall dist deb

$(BUILD)/completion.bash: $(PACKAGING)/completion $(PROGRAMS)
	$^ >$@

install: $(PROGRAMS) $(BUILD)/completion.bash
	@$(PACKAGING)/files $(BUILD) | $(PACKAGING)/place install "$$DESTDIR$$PREFIX"

uninstall:
	@$(PACKAGING)/files $(BUILD) | $(PACKAGING)/place uninstall "$$DESTDIR$$PREFIX"

# Of the last commit.
dist:
	@mkdir -p $(BUILD)
	git archive --prefix=fabveil-$(VERSION)/ -o $(BUILD)/fabveil-$(VERSION).tar.gz HEAD

deb: $(PROGRAMS) $(BUILD)/completion.bash
	@$(PACKAGING)/deb $(BUILD) $(VERSION)
