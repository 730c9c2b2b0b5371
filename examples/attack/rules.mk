# The split attack: `make demo` and the experiments behind fabveil-split(7). All but the demo need
# the public layouts in $(DATA).
ATTACK := examples/attack

.PHONY: demo demo-attack suite held-out model

demo: demo-attack demo-lifting demo-captive

demo-attack: $(PROGRAMS)
	@echo "Attacking a multiplier that the built-in model has never seen, split at three layers:"
	@$(WITH_PROGRAMS) $(ATTACK)/demo

# Three folds: a result is $(BUILD)/suite/SETTING.LAYER.FOLD.json.
SUITE_SETTINGS ?= nearest flow two-class split-vec split-vecimg split-context
SUITE_LAYERS ?= metal3 metal1
SUITE_RESULTS = $(foreach layer,$(SUITE_LAYERS),$(foreach setting,$(SUITE_SETTINGS),\
	$(foreach fold,A B C,$(BUILD)/suite/$(setting).$(layer).$(fold).json)))

suite: $(SUITE_RESULTS)
	@jq -rs -f $(ATTACK)/suite.jq $^ | column -t

# All that the results depend on. The recipes are in this file.
$(BUILD)/suite/inputs: SETTINGS = $(TRAINING)
$(BUILD)/held-out/inputs: SETTINGS = $(wildcard examples/designs examples/library examples/defence)
$(BUILD)/suite/inputs $(BUILD)/held-out/inputs: $(PROGRAMS) always
	@$(WITH_PROGRAMS) examples/fingerprint stamp $@ $(ATTACK)/rules.mk $(ATTACK)/fold \
		$(ATTACK)/corpus $(ATTACK)/fragments $(DATA) $(SETTINGS)

.PRECIOUS: $(BUILD)/suite/%.model
$(BUILD)/suite/%.model: $(BUILD)/suite/inputs
	$(WITH_PROGRAMS) $(ATTACK)/fold train $(DATA) $(subst ., ,$*) $@ $(TRAINING)

$(BUILD)/suite/%.json: $(BUILD)/suite/%.model
	$(WITH_PROGRAMS) $(ATTACK)/fold attack $(DATA) $(subst ., ,$*) $< >$@.part
	@mv $@.part $@

# usage: $(call train_on,CONDITION,NNTRAIN_OPTIONS)
train_on = $(WITH_PROGRAMS) bash -o pipefail -c \
	'$(ATTACK)/corpus $(DATA) "$$0" | frag2feat | nntrain $2' '$1'

# The default continues from a held-out model, and the defended one from the default. The third has
# seen no ISCAS-85 or ITC-99 circuit.
model: $(BUILD)/held-out/A.model
	$(call train_on,1,-m $< --epochs 4 --rate 0.005 -o common/data/split.model)
	$(WITH_PROGRAMS) bash -o pipefail -c '$(ATTACK)/defended-corpus $(DATA) | frag2feat | \
		nntrain -m common/data/split.model --epochs 4 --rate 0.003 -o common/data/defended.model'
	$(call train_on,circuit !~ /^[bc][0-9]+$$/,--epochs 4 -o common/data/no-benchmarks.model)

# Each half of the circuits is attacked by a model that has learnt from the other.
.PRECIOUS: $(BUILD)/held-out/%.model
$(BUILD)/held-out/%.model: $(BUILD)/held-out/inputs
	$(call train_on,half != "$*",--epochs 12 -o $@)

$(BUILD)/held-out/%.json: $(BUILD)/held-out/%.model $(ATTACK)/held-out
	$(WITH_PROGRAMS) $(ATTACK)/held-out $(DATA) $* $< >$@.part
	@mv $@.part $@

held-out: $(BUILD)/held-out/A.json $(BUILD)/held-out/B.json
	@jq -rs -f $(ATTACK)/held-out.jq $^ | column -t
