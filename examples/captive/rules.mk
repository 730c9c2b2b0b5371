# `make captive-paper` repeats the experiments of the CAPTIVE paper on Nangate45, and
# `make captive-harden` hardens that library and sets each defence against each attacker.
# experiments.mk lists their variables. `make demo-captive` needs no data.
NANGATE45_GDS = $(DATA)/nangate45/lib/NangateOpenCellLibrary.gds.gz
quoted = '$(subst ','\'',$1)'

.PHONY: captive-paper captive-harden demo-captive

captive-paper captive-harden: captive-%: $(PROGRAMS)
	@mkdir -p $(BUILD)/$@
	@$(WITH_PROGRAMS) $(MAKE) -s -C $(BUILD)/$@ -f $(abspath examples/captive/experiments.mk) \
		GDS="$$(realpath -sm -- $(call quoted,$(or $(GDS),$(NANGATE45_GDS))))" \
		$(if $(wildcard $(RULES)),RULES=$(abspath $(RULES))) $*

demo-captive: $(PROGRAMS)
	@$(WITH_PROGRAMS) examples/captive/demo $(BUILD)/demo
