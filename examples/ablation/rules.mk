# `make ablation` repeats the ablation of Li et al. on the public layouts in $(DATA); see
# fabveil-split(7). A result is $(BUILD)/ablation/NETWORK.FEATURES.SEED.json.
ABLATION := examples/ablation
ABLATION_SEEDS ?= 1 2 3
ABLATION_TRAINING ?= --epochs 6
ABLATION_SETTINGS ?= two-class.all split-vec.all split-vecimg.all split-vec.distances split-vecimg.distances
ABLATION_RESULTS = $(foreach seed,$(ABLATION_SEEDS),$(ABLATION_SETTINGS:%=$(BUILD)/ablation/%.$(seed).json))

.PHONY: ablation

ablation: $(ABLATION_RESULTS)
	@jq -rs -f $(ABLATION)/table.jq $^ | column -t

$(BUILD)/ablation/inputs: $(PROGRAMS) always
	@$(WITH_PROGRAMS) examples/fingerprint stamp $@ $(ABLATION)/run examples/attack/fragments \
		$(DATA) $(ABLATION_TRAINING)

$(BUILD)/ablation/%.json: $(BUILD)/ablation/inputs
	$(WITH_PROGRAMS) $(ABLATION)/run $(DATA) $(subst ., ,$*) $(@:.json=.model) $(ABLATION_TRAINING) >$@.part
	@mv $@.part $@
