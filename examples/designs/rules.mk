# `make designs` routes the example designs again. The results are committed, so nothing else runs
# this. It needs the packages qflow, qflow-tech-osu018 and qflow-tech-osu035.
ROUTED_FOR_TRAINING := alu crc fifo fir sorter uart
ROUTE_ON_OSU018 := $(addprefix route-osu018-,multiplier $(ROUTED_FOR_TRAINING))
ROUTE_ON_OSU035 := $(addprefix route-osu035-,$(ROUTED_FOR_TRAINING))

.PHONY: designs designs-deps $(ROUTE_ON_OSU018) $(ROUTE_ON_OSU035)

designs: $(ROUTE_ON_OSU018) $(ROUTE_ON_OSU035)

designs-deps:
	$(call install_packages,qflow qflow-tech-osu018 qflow-tech-osu035)

$(ROUTE_ON_OSU018): route-osu018-%: | $(filter designs-deps,$(MAKECMDGOALS))
	examples/designs/route $* osu018 $(BUILD)/designs examples/designs/$*

$(ROUTE_ON_OSU035): route-osu035-%: | $(filter designs-deps,$(MAKECMDGOALS))
	examples/designs/route $* osu035 $(BUILD)/designs examples/designs/$*.osu035 $(CELL_DENSITY)

# With four metal layers these two need room between their cells.
route-osu035-alu route-osu035-sorter: CELL_DENSITY := 0.7
