# `make captive-paper` repeats the experiments of the CAPTIVE paper on Nangate45, and
# `make captive-harden` hardens that library and sets each defence against each attacker.
# `make captive-design` does so for the gates of a routed design, by default b15.
# experiments.mk lists their variables. `make demo-captive` needs no data.
NANGATE45_GDS = $(DATA)/nangate45/lib/NangateOpenCellLibrary.gds.gz
NANGATE45_LEF = $(DATA)/nangate45/lib/NangateOpenCellLibrary.lef.gz
B15_DEF = $(DATA)/nangate45/layouts/tamu/b15.def.gz
quoted = '$(subst ','\'',$1)'
absolute = "$$(realpath -sm -- $(call quoted,$1))"

.PHONY: captive-paper captive-harden captive-design demo-captive

captive-paper captive-harden captive-design: captive-%: $(PROGRAMS)
	@mkdir -p $(BUILD)/$@
	@$(WITH_PROGRAMS) $(MAKE) -s -C $(BUILD)/$@ -f $(abspath examples/captive/experiments.mk) \
		GDS=$(call absolute,$(or $(GDS),$(NANGATE45_GDS))) \
		$(if $(filter design,$*),LEF=$(call absolute,$(or $(LEF),$(NANGATE45_LEF))) \
			DEF=$(call absolute,$(or $(DEF),$(B15_DEF))),LEF= DEF=) \
		$(if $(wildcard $(RULES)),RULES=$(abspath $(RULES))) $*

demo-captive: $(PROGRAMS)
	@$(WITH_PROGRAMS) examples/captive/demo $(BUILD)/demo
