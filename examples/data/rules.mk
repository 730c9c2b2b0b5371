# `make data` fetches the public layouts and libraries into $(DATA), where the experiments and some
# tests look for them. See README.md here.
DATA ?= $(firstword $(wildcard ../shared/data) $(BUILD)/data)
MIRROR ?= https://github.com
export DATA

.PHONY: data data-path

data:
	@examples/data/fetch examples/data '$(MIRROR)' "$$DATA"

data-path:
	@echo "$$DATA"
