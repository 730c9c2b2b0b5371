# The CAPTIVE experiments. It runs in the folder for its results, and a file's name says what it
# holds: ATTACKER.DEFENCE.LAYER.SHUFFLE.score is one accuracy. GDS names the library. The goal
# `design` also needs its LEF, with the technology, and a routed DEF.
RULES ?= nangate45
METAL ?= metal1
CONTACT ?= contact
SEVERAL ?= $(METAL),$(CONTACT),poly
# The tables give the mean over this many shuffles, each with its own models, edits and noise.
SHUFFLES ?= 1
# Fresh copies of each cell to score, and further options for the searches of advgen.
COPIES ?= 4
SEARCH ?=
RETRAINED ?= narrow
# The paper's experiments know upright cells only.
export UPRIGHT ?= $(if $(filter paper,$(MAKECMDGOALS)),--upright)

SHELL := bash
.SHELLFLAGS := -o pipefail -ec
.SECONDARY:
.DELETE_ON_ERROR:
.SECONDEXPANSION:
.PHONY: paper harden design

LAYERS := $(METAL) $(CONTACT)
METHODS := jsma deepfool square combined
DEFENCES := none random square grow ensemble twin redraw
STRONGEST := retrained template deep recognet
ATTACKERS := $(STRONGEST) deisland several
RECIPES := $(lastword $(MAKEFILE_LIST))
TABLE := $(dir $(RECIPES))table
quoted = $(if $1,'$(subst ','\'',$1)')
LIBRARY := $(if $(LEF),--lef $(call quoted,$(LEF))) $(call quoted,$(GDS))

# A result is made again when an input, a setting or a program that it depends on has changed.
stamp = $(shell $(dir $(RECIPES))../fingerprint stamp $1.inputs $2)$(if \
	$(filter 0,$(.SHELLSTATUS)),,$(error cannot read the inputs))
$(call stamp,library,$(RECIPES) $(LIBRARY) $(RULES) $(SEVERAL) $(UPRIGHT))
$(call stamp,design,$(call quoted,$(DEF)))
$(call stamp,search,$(SEARCH))
$(call stamp,attacker,$(COPIES) $(RETRAINED))

field = $(word $1,$(subst ., ,$*))
layers_of = $(if $(filter several,$1),$(SEVERAL),$1)
draw = lib2cell -q --rules $(RULES) $1 | rasterize --layer $(call layers_of,$2)
train = morph --copies 7 --seed $1 | nntrain $(UPRIGHT) --seed $1 -o $@
edit = advgen --report $(basename $@).tsv
harden = $(edit) $(UPRIGHT) --seed $(call field,2) $(SEARCH) $(addprefix -m ,$(filter %.model,$^))

# Models: ARCHITECTURE.LAYER.SHUFFLE.model
%.images: library.inputs
	$(call draw,$(LIBRARY),$*) > $@
%.model: $$(call field,2).images
	< $< $(call train,$(call field,3)) --arch $(call field,1)
retrained.%.model: %.seen attacker.inputs
	< $< $(call train,$(call field,3)) --arch $(RETRAINED)

# Defences: DEFENCE.LAYER.SHUFFLE.edits, where the stem is LAYER.SHUFFLE
IMAGES := $$(call field,1).images search.inputs
none.%.edits: $(IMAGES)
	cp $< $@
random.%.edits: grow.%.edits
	$(edit) --seed $(call field,2) --method random < $< | drcfilter > $@
twin.%.edits: $(IMAGES)
	$(edit) --method twin < $< | drcfilter > $@
ensemble.%.edits: $(IMAGES) recognet.%.model shallow.%.model narrow.%.model
	$(harden) --samples 4 --queries 5000 --margin 0.5 < $< | drcfilter > $@
square-on-deep.%.edits: $(IMAGES) deep.%.model
	$(harden) --method square < $< | drcfilter > $@

define method_rules
$1.%.edits: $$(IMAGES) recognet.%.model
	$$(harden) --method $1 < $$< | drcfilter > $$@
$1-free.%.seen: $$(IMAGES) recognet.%.model
	$$(harden) --method $1 --unconstrained < $$< > $$@
$1-paper-rule.%.seen: $1-free.%.seen
	drcfilter --paper < $$< > $$@
$1-real-rules.%.edits: $1-free.%.seen
	drcfilter < $$< > $$@
endef
$(foreach method,grow redraw $(METHODS),$(eval $(call method_rules,$(method))))

# What the attacker sees: legal edits are written as GDSII and read back.
%.gds: %.edits
	cell2lib -q --gds $@ < $<
%.seen: %.gds
	$(call draw,$<,$(call field,2)) > $@
%.png: %.edits
	rec2png --edited -o $@ < $<

# Attackers, where the stem is DEFENCE.LAYER.SHUFFLE
model_of = $1.$(call field,2).$(call field,3).model attacker.inputs
score = morph --copies $(COPIES) --seed 100$(call field,3) $1 | nnscore -m $(filter %.model,$^)
ACCURACY = evalgate --json | jq .accuracy > $@.part && mv $@.part $@

define attacker_rule
$1.%.score: %.seen $$$$(call model_of,$1)
	< $$< $$(score) | $$(ACCURACY)
endef
$(foreach attacker,recognet shallow deep template,$(eval $(call attacker_rule,$(attacker))))
deisland.%.score: %.seen $$(call model_of,recognet)
	< $< $(call score,| deisland -q) | $(ACCURACY)
retrained.%.score: %.seen retrained.%.model
	< $< $(score) | $(ACCURACY)
several.%.score: %.gds recognet.several.$$(call field,3).model attacker.inputs
	$(call draw,$<,several) | $(score) | $(ACCURACY)

# The design, fitted to a hardened library, and an image of each of its instances.
%.lef: %.edits
	cell2lib -q --lef $@ < $<
none.%.def: design.inputs
	gzip -dcf $(call quoted,$(DEF)) > $@
%.def: %.lef design.inputs
	swapcells --rules $(RULES) --lef $(call quoted,$(LEF)) --new-lef $< $(call quoted,$(DEF)) -o $@
%.instances: %.gds %.lef %.def
	$(call draw,--lef $*.lef $<,$(call field,2)) --def $*.def | morph --seed 100$(call field,3) > $@

define design_rule
placed-$1.%.score: %.instances $$$$(call model_of,$1)
	nnscore -m $$(filter %.model,$$^) < $$< | $$(ACCURACY)
endef
$(foreach attacker,recognet deep template,$(eval $(call design_rule,$(attacker))))
placed-retrained.%.score: %.instances retrained.%.model
	nnscore -m $(filter %.model,$^) < $< | $(ACCURACY)

# Only the cells that have a twin, on ten times the copies.
among-twins.%.score: %.edits retrained.%.model
	rec2json < $< | jq -c 'select(.type != "image" or .edit_kinds != [])' | json2rec \
		| $(call score,--copies $(COPIES)0) | $(ACCURACY)

# The 20% of the cells that training held out.
unseen-cells.%.score: $$(call field,2).images
	< $< morph --copies 7 --seed $(call field,3) | nntrain $(UPRIGHT) --seed $(call field,3) --by cell | rec2json \
		| jq -r 'select(.name == "held_out_accuracy").values[0]' > $@.part && mv $@.part $@

# $(call table,TITLE,ROWS,COLUMNS,NAME) prints a table of the scores whose names are NAME with ROW
# and COLUMN filled in.
table = $(TABLE) $(SHUFFLES) '$1' '$2' '$3' '$4' $(MAKE) -s -f $(firstword $(MAKEFILE_LIST))

paper:
	+$(call table,Unedited cells by layer,$(LAYERS) several,recognet,COLUMN.none.ROW)
	+$(call table,Cells held out of training,$(CONTACT),unseen-cells,COLUMN.none.ROW)
	+$(call table,RecoG-Net on legal moves after the filter,$(METHODS),$(LAYERS),recognet.ROW.COLUMN)
	+$(foreach layer,$(LAYERS),$(call table,RecoG-Net on free squares: $(layer),$(METHODS),free paper-rule real-rules,recognet.ROW-COLUMN.$(layer));)
	+$(foreach layer,$(LAYERS),$(call table,Transfer: $(layer),none square square-on-deep,recognet shallow deep,COLUMN.ROW.$(layer));)

design:
	+$(call table,The gates of the design on $(METAL),none redraw,$(STRONGEST),placed-COLUMN.ROW.$(METAL))

harden: $(foreach layer,$(LAYERS),$(foreach method,grow twin redraw,$(method).$(layer).1.png))
	+$(foreach layer,$(LAYERS),$(call table,$(layer),$(DEFENCES),$(ATTACKERS),COLUMN.ROW.$(layer));)
	+$(call table,Retrained on the twins,$(LAYERS),among-twins,COLUMN.twin.ROW)
	@echo "The hardened libraries, their costs and their pictures are $(CURDIR)/{grow,twin,redraw}.{$(METAL),$(CONTACT)}.1.{gds,tsv,png}"
