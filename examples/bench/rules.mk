# `make bench` times every stage and both pipes; fabveil(7) has the method. It uses the public data
# and KLayout where it finds them. PYTORCH names a Python that has PyTorch.

.PHONY: bench bench-start bench-attack bench-captive bench-chip bench-scale bench-regular

bench: bench-attack bench-captive bench-chip

bench-start:
	@mkdir -p $(BUILD)/bench && rm -f $(BUILD)/bench/pytorch.tsv

bench-attack bench-captive bench-chip bench-scale bench-regular: bench-%: $(PROGRAMS) bench-start
	@$(WITH_PROGRAMS) PYTORCH='$(PYTORCH)' examples/bench/$* $(abspath $(DATA) $(BUILD)/bench)
