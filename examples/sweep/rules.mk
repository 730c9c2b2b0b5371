# `make -j sweep` attacks designs on the demo library at several layers and seeds; see README.md here.
SWEEP_DESIGNS ?= examples/designs/multiplier.def.gz
SWEEP_LIBRARY ?= examples/library/demo
SWEEP_LAYERS ?= 1 2 3 4
SWEEP_SEEDS ?= 0
SWEEP_JOBS := $(BUILD)/sweep/attack

.PHONY: sweep sweep-slurm sweep-slurm-deps

sweep: $(PROGRAMS)
	@mkdir -p $(dir $(SWEEP_JOBS))
	@examples/sweep/attack-jobs $(SWEEP_LIBRARY).lef $(SWEEP_LIBRARY).lib '$(SWEEP_LAYERS)' '$(SWEEP_SEEDS)' \
		$(SWEEP_DESIGNS) >$(SWEEP_JOBS)
	@$(WITH_PROGRAMS) $(MAKE) -s -f examples/sweep/sweep.mk JOBS=$(SWEEP_JOBS)
	@$(WITH_PROGRAMS) bash -o pipefail -c 'examples/sweep/sweep join $(SWEEP_JOBS) | evalccr'

sweep-slurm-deps:
	$(call install_packages,slurmctld slurmd slurm-client munge iproute2 parallel)

sweep-slurm: $(PROGRAMS) | $(filter sweep-slurm-deps,$(MAKECMDGOALS))
	@$(WITH_PROGRAMS) examples/sweep/prove-slurm
