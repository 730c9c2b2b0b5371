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
$(BUILD)/held-out.inputs: SETTINGS = '$(HELD_OUT)' examples/designs $(wildcard examples/library)
$(BUILD)/suite/inputs $(BUILD)/held-out.inputs: $(PROGRAMS) always
	@$(WITH_PROGRAMS) examples/fingerprint stamp $@ $(ATTACK)/rules.mk $(ATTACK)/fold \
		$(ATTACK)/corpus $(ATTACK)/fragments $(DATA) $(SETTINGS)

.PRECIOUS: $(BUILD)/suite/%.model
$(BUILD)/suite/%.model: $(BUILD)/suite/inputs
	$(WITH_PROGRAMS) $(ATTACK)/fold train $(DATA) $(subst ., ,$*) $@ $(TRAINING)

$(BUILD)/suite/%.json: $(BUILD)/suite/%.model
	$(WITH_PROGRAMS) $(ATTACK)/fold attack $(DATA) $(subst ., ,$*) $< >$@.part
	@mv $@.part $@

# The built-in model, and its twin that has seen neither a fifth of the circuits nor gf180.
HELD_OUT := b14|b15|c1908|uart|team_01|wb_slave_memory_mapped|user_proj_example|rift2Wrap|switch|noc_top|map9v3
train_on = $(WITH_PROGRAMS) bash -o pipefail -c \
	'$(ATTACK)/corpus $(DATA) "$1" | frag2feat | nntrain --epochs 10 -o $2'

model: | $(PROGRAMS)
	$(call train_on,,common/data/split.model)

$(BUILD)/held-out.model: $(BUILD)/held-out.inputs
	$(call train_on,$(HELD_OUT),$@)

held-out: $(BUILD)/held-out.model
	@$(WITH_PROGRAMS) $(ATTACK)/held-out $(DATA) '$(HELD_OUT)' $<
