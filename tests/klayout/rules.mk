# These hold liftnets against KLayout and OpenSTA; see tests/corpus/README.md.
# They are slow, and no part of `make corpus`.
LIFTING_CHECKS := corpus-lifting-rules corpus-lifting-delay

.PHONY: $(LIFTING_CHECKS)

$(LIFTING_CHECKS): corpus-lifting-%: $(BUILD)/bin/liftnets
	@$(WITH_PROGRAMS) tests/corpus/lifting $* $(DATA) $(BUILD)/corpus/lifting-$*
