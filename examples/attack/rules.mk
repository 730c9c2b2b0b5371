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
$(BUILD)/held-out/inputs: SETTINGS = $(TRAINING) $(wildcard examples/designs examples/library examples/defence)
$(BUILD)/suite/inputs $(BUILD)/held-out/inputs: $(PROGRAMS) always
	@$(WITH_PROGRAMS) examples/fingerprint stamp $@ $(ATTACK)/rules.mk $(ATTACK)/fold \
		$(wildcard $(ATTACK)/*corpus) $(ATTACK)/own-designs $(ATTACK)/fragments $(DATA) $(SETTINGS)

.PRECIOUS: $(BUILD)/suite/%.model
$(BUILD)/suite/%.model: $(BUILD)/suite/inputs
	$(WITH_PROGRAMS) $(ATTACK)/fold train $(DATA) $(subst ., ,$*) $@ $(TRAINING)

$(BUILD)/suite/%.json: $(BUILD)/suite/%.model
	$(WITH_PROGRAMS) $(ATTACK)/fold attack $(DATA) $(subst ., ,$*) $< >$@.part
	@mv $@.part $@

# usage: $(call train_on,CORPUS,CONDITION,NNTRAIN_OPTIONS[,| FILTER])
train_on = $(WITH_PROGRAMS) bash -o pipefail -c \
	'$(ATTACK)/$1 $(DATA) "$$0" | frag2feat $4 | nntrain $(TRAINING) $3 -o $@' '$2'

# What each model may see. Each half of the circuits is attacked by one that has learnt from the other.
SEEN_A := half != "A"
SEEN_B := half != "B"
SEEN_all := 1
SEEN_no-benchmarks := circuit !~ /^[bc][0-9]+$$/

# A model is four networks: two first passes, each followed by one that attacks its remainder. A
# draft is a network before its last epochs.
NETWORKS := general plain defended defended-second
LAST_EPOCHS = -m $< --epochs 3 --rate 0.004
REMAINDER = | nnscore -m $(lastword $^) --remainder
.PRECIOUS: $(addprefix $(BUILD)/held-out/%.,draft plain-draft $(NETWORKS) model)
$(BUILD)/held-out/%.model: $(addprefix $(BUILD)/held-out/%.,$(NETWORKS))
	cat $^ >$@

$(BUILD)/held-out/%.draft: $(BUILD)/held-out/inputs
	$(call train_on,corpus,$(SEEN_$*),--epochs 8)

$(BUILD)/held-out/all.draft: $(BUILD)/held-out/A.draft
	$(call train_on,corpus,$(SEEN_all),-m $< --epochs 6 --rate 0.007)

$(BUILD)/held-out/%.general: $(BUILD)/held-out/%.draft
	$(call train_on,final-corpus general,$(SEEN_$*),$(LAST_EPOCHS))

$(BUILD)/held-out/%.plain-draft: $(BUILD)/held-out/inputs
	$(call train_on,plain-corpus,$(SEEN_$*),--epochs 9)

$(BUILD)/held-out/%.plain: $(BUILD)/held-out/%.plain-draft $(BUILD)/held-out/%.general
	$(call train_on,final-corpus plain,$(SEEN_$*),$(LAST_EPOCHS),$(REMAINDER))

$(BUILD)/held-out/%.defended: $(BUILD)/held-out/%.draft
	$(call train_on,defended-corpus,$(SEEN_$*),-m $< --epochs 6 --rate 0.005)

$(BUILD)/held-out/%.defended-second: $(BUILD)/held-out/%.defended
	$(call train_on,defended-corpus,$(SEEN_$*),$(LAST_EPOCHS),$(REMAINDER))

# The default model is split.model and defended.model in a row.
model: $(addprefix $(BUILD)/held-out/,$(NETWORKS:%=all.%) no-benchmarks.model)
	cat $(wordlist 1,2,$^) >common/data/split.model
	cat $(wordlist 3,4,$^) >common/data/defended.model
	cp $(lastword $^) common/data

$(BUILD)/held-out/%.json: $(BUILD)/held-out/%.model $(ATTACK)/held-out
	$(WITH_PROGRAMS) $(ATTACK)/held-out $(DATA) $* $< >$@.part
	@mv $@.part $@

held-out: $(BUILD)/held-out/A.json $(BUILD)/held-out/B.json
	@jq -rs -f $(ATTACK)/held-out.jq $^ | column -t
