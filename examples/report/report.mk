# Where should I split, and what still leaks? With fabveil installed, this file runs on its own:
#
#   make -sf report.mk LEF='tech.lef cells.lef' LIB=cells.lib DEF=chip.def
#
# LEF, LIB  lists of files or patterns; quote a name that has a blank. LIB is optional.
# DEF       the routed layout; by default the example multiplier
# LAYERS    the split layers to compare; by default all below the top
# SPLIT     the one whose nets are ranked and drawn; by default the third
# TOP       how many of those nets to print
# MODEL     a model from nntrain, in place of the built-in one
# OUT       the folder for the results
HERE := $(dir $(lastword $(MAKEFILE_LIST)))
OUT ?= report
TOP ?= 10
ifeq ($(LEF)$(DEF),)
LEF := $(HERE)../library/demo.lef
LIB := $(LEF:.lef=.lib)
DEF := $(HERE)../designs/multiplier.def.gz
endif
export LEF LIB DEF MODEL OUT TOP

STEP := $(HERE)step
ifeq ($(LAYERS),)
LAYERS := $(shell $(foreach name,LEF DEF,$(name)='$(subst ','\'',$($(name)))') $(STEP) layers)
$(if $(LAYERS),,$(error no layers to split at))
endif
SPLIT ?= $(or $(word 3,$(LAYERS)),$(lastword $(LAYERS)))
RUNS := $(LAYERS:%=$(OUT)/work/routed-%)

# $(call write,COMMAND): a killed run leaves no half of a file. `update` also keeps the file's age
# if it comes out the same, so that what depends on it is not made again.
write = $1 >$@.part && mv $@.part $@
update = $1 >$@.part && { cmp -s $@.part $@ && rm $@.part || mv $@.part $@; }

.PHONY: all always

all: $(OUT)/report.txt $(OUT)/layers.png $(OUT)/nets.tsv $(OUT)/die.png
	@cat $<

$(OUT)/work/routed.inputs: always
	$(STEP) inputs $@

# Named here, so that make keeps them.
$(RUNS:=.choices):
$(OUT)/work/routed-%.choices: $(OUT)/work/routed.inputs
	$(call write,$(STEP) attack $*)
$(OUT)/work/%.json: $(OUT)/work/%.choices
	$(call write,$(STEP) score $<)

$(OUT)/layers.json: $(RUNS:=.json) always
	$(call update,cat $(filter-out always,$^))
$(OUT)/layers.tsv: $(OUT)/layers.json $(OUT)/work/routed.inputs
	$(call write,$(STEP) table $<)
$(OUT)/layers.png: $(OUT)/layers.tsv
	$(call write,ROWS=$< gnuplot $(HERE)layers.gp)

$(OUT)/work/split: always
	mkdir -p $(@D)
	$(call update,echo $(SPLIT))
$(OUT)/nets.tsv: $(OUT)/work/routed-$(SPLIT).choices $(OUT)/work/split
	$(call write,$(STEP) nets <$<)
$(OUT)/die.png: $(OUT)/work/routed-$(SPLIT).choices $(OUT)/work/split
	evaldie -o $@ <$<

$(OUT)/report.txt: $(OUT)/work/routed-$(SPLIT).json $(OUT)/layers.json $(OUT)/nets.tsv always
	$(call update,$(STEP) text $< $(sort $(RUNS) $(<:.json=)))
