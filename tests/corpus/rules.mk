# `make corpus` holds the layout readers against all the public files; see README.md here.
CORPUS_CHECKS := corpus-layouts corpus-conformance corpus-geometry corpus-inference corpus-streamout

.PHONY: corpus $(CORPUS_CHECKS)

corpus: $(CORPUS_CHECKS)

$(CORPUS_CHECKS): corpus-%: $(BUILD)/bin/layout2frag $(BUILD)/bin/rec2json $(BUILD)/bin/def2gds
	@$(WITH_PROGRAMS) tests/corpus/check $* $(DATA) $(BUILD)/corpus

.PHONY: corpus-capacitance
corpus-capacitance: $(PROGRAMS)
	@$(WITH_PROGRAMS) tests/corpus/capacitance $(DATA) $(BUILD)/corpus/capacitance --method random

.PHONY: corpus-signoff
corpus-signoff: $(PROGRAMS)
	@$(WITH_PROGRAMS) tests/corpus/signoff $(DATA) "$(DECKS)" $(BUILD)/corpus/signoff
