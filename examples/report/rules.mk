# `make report` runs fabveil-report on the example multiplier, and leaves its page in build/report.
# For your own design give LEF and DEF, and any of LIB, NETS, SPLIT, GOAL, MODEL and OUT. LEF and LIB
# are lists of files or patterns; quote a name in them that has a blank.
.PHONY: report

ifeq ($(LEF)$(DEF),)
report: LEF = examples/library/demo.lef
report: LIB = examples/library/demo.lib
report: export DEF = examples/designs/multiplier.def.gz
endif

report: $(PROGRAMS)
	@for file in $(LEF); do set -- "$$@" --lef "$$file"; done; \
	for file in $(LIB); do set -- "$$@" --lib "$$file"; done; \
	$(BUILD)/bin/fabveil-report "$$@" $${NETS:+--nets "$$NETS"} $${SPLIT:+--split "$$SPLIT"} \
		$${GOAL:+--goal "$$GOAL"} $${MODEL:+--model "$$MODEL"} -o "$${OUT:-$(BUILD)/report}" -- $${DEF:+"$$DEF"}
