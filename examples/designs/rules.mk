# `make designs` routes the example designs again. The results are committed, so nothing else needs
# qflow, which Debian 12 has and Debian 13 lacks.
ROUTE_DESIGNS := $(addprefix route-,alu crc fifo fir multiplier sorter uart)

.PHONY: designs designs-deps $(ROUTE_DESIGNS)

designs: $(ROUTE_DESIGNS)

designs-deps:
	$(call install_packages,qflow)

$(ROUTE_DESIGNS): route-%: | $(filter designs-deps,$(MAKECMDGOALS))
	examples/designs/route $* $(BUILD)/designs
