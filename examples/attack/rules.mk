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
		$(ATTACK)/corpus $(ATTACK)/final-corpus $(ATTACK)/fragments $(DATA) $(SETTINGS)

.PRECIOUS: $(BUILD)/suite/%.model
$(BUILD)/suite/%.model: $(BUILD)/suite/inputs
	$(WITH_PROGRAMS) $(ATTACK)/fold train $(DATA) $(subst ., ,$*) $@ $(TRAINING)

$(BUILD)/suite/%.json: $(BUILD)/suite/%.model
	$(WITH_PROGRAMS) $(ATTACK)/fold attack $(DATA) $(subst ., ,$*) $< >$@.part
	@mv $@.part $@

# usage: $(call train_on,CORPUS,CONDITION,NNTRAIN_OPTIONS)
train_on = $(WITH_PROGRAMS) bash -o pipefail -c \
	'$(ATTACK)/$1 $(DATA) "$$0" | frag2feat | nntrain $3' '$2'
# usage: $(call finish_on,CONDITION,DRAFT,MODEL)
finish_on = $(call train_on,final-corpus,$1,-m $2 --epochs 3 --rate 0.004 -o $3)
NO_BENCHMARKS := circuit !~ /^[bc][0-9]+$$/

# A draft is a model before its last epochs. The default's continues from a held-out one, and the
# defended model from the default's. The third has seen no ISCAS-85 or ITC-99 circuit.
model: $(BUILD)/held-out/A.draft
	$(call train_on,corpus,1,-m $< --epochs 6 --rate 0.007 -o $(BUILD)/split.draft)
	$(call finish_on,1,$(BUILD)/split.draft,common/data/split.model)
	$(call train_on,defended-corpus,,-m $(BUILD)/split.draft --epochs 6 --rate 0.005 -o common/data/defended.model)
	$(call train_on,corpus,$(NO_BENCHMARKS),--epochs 6 -o $(BUILD)/no-benchmarks.draft)
	$(call finish_on,$(NO_BENCHMARKS),$(BUILD)/no-benchmarks.draft,common/data/no-benchmarks.model)

# Each half of the circuits is attacked by a model that has learnt from the other.
.PRECIOUS: $(BUILD)/held-out/%.draft $(BUILD)/held-out/%.model
$(BUILD)/held-out/%.draft: $(BUILD)/held-out/inputs
	$(call train_on,corpus,half != "$*",--epochs 8 -o $@)

$(BUILD)/held-out/%.model: $(BUILD)/held-out/%.draft
	$(call finish_on,half != "$*",$<,$@)

$(BUILD)/held-out/%.json: $(BUILD)/held-out/%.model $(ATTACK)/held-out
	$(WITH_PROGRAMS) $(ATTACK)/held-out $(DATA) $* $< >$@.part
	@mv $@.part $@

held-out: $(BUILD)/held-out/A.json $(BUILD)/held-out/B.json
	@jq -rs -f $(ATTACK)/held-out.jq $^ | column -t
