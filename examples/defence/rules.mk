# Rerouting against the split attack: a step of `make demo`, and the experiments behind
# fabveil-lifting(7), which need the public layouts in $(DATA).
DEFENCE := examples/defence

.PHONY: demo-lifting lifting

demo-lifting: $(PROGRAMS)
	@echo "The multiplier at metal3 again, before and after liftnets has spent 10% more vias:"
	@$(WITH_PROGRAMS) $(DEFENCE)/demo

# A result is $(BUILD)/lifting/SETTING.CIRCUITS.json; `experiment` explains both.
LIFTING ?= none-vias-0.small $(foreach vias,0 5 10 20,disguise-vias-$(vias).small) \
	$(foreach method,plain random,$(foreach vias,10 20,$(method)-vias-$(vias).small)) \
	none-vias-0.b15 disguise-vias-10.b15 plain-nets-2.b14 disguise-nets-2.b14

lifting: $(LIFTING:%=$(BUILD)/lifting/%.json)
	@jq -rs -f $(DEFENCE)/table.jq $^ >$(BUILD)/lifting/table.tsv
	@ROWS=$(BUILD)/lifting/table.tsv gnuplot $(DEFENCE)/curve.gp >$(BUILD)/lifting/curve.png
	@column -t -s "$$(printf '\t')" $(BUILD)/lifting/table.tsv

$(BUILD)/lifting/inputs: $(PROGRAMS) always
	@$(WITH_PROGRAMS) examples/fingerprint stamp $@ examples/attack/fragments \
		$(addprefix $(DEFENCE)/,experiment defend choose-nets) $(DATA) $(TRAINING)

$(BUILD)/lifting/%.json: $(BUILD)/lifting/inputs
	$(WITH_PROGRAMS) $(DEFENCE)/experiment $(DATA) $(@:.json=) $(subst ., ,$*) $(TRAINING) >$@.part
	@mv $@.part $@
