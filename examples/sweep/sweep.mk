# make -j8 -f sweep.mk JOBS=FILE runs the jobs of FILE that have no result yet.
SWEEP := $(dir $(lastword $(MAKEFILE_LIST)))sweep
PENDING := $(addprefix line-,$(shell $(SWEEP) numbers '$(JOBS)'))
$(if $(filter 0,$(.SHELLSTATUS)),,$(error give JOBS=FILE, with a command on each line))

.PHONY: all $(PENDING)

all: $(PENDING)
	@:

$(PENDING): line-%:
	@$(SWEEP) run '$(JOBS)' $*
