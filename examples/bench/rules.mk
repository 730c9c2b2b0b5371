# `make bench` times every stage and both pipes; fabveil(7) has the method. It uses the public data
# and the peers' timers where it finds them. PYTORCH names a Python that has PyTorch.
PEERS ?= $(DATA)/../peers

.PHONY: bench bench-attack bench-captive bench-scale

bench: bench-attack bench-captive

bench-attack bench-captive bench-scale: bench-%: $(PROGRAMS)
	@mkdir -p $(BUILD)/bench
	@$(WITH_PROGRAMS) PYTORCH='$(PYTORCH)' examples/bench/$* $(abspath $(DATA) $(PEERS) $(BUILD)/bench)
