# `make fuzz` and `make sanitize`; see README.md here.
FUZZ_SECONDS ?= 600
FUZZ_TARGETS := $(patsubst tests/fuzz/%_fuzz.c,fuzz-%,$(wildcard tests/fuzz/*_fuzz.c))
SANITIZERS := -g1 -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: fuzz fuzz-deps fuzzers $(FUZZ_TARGETS) sanitize

fuzz-deps:
	$(call install_packages,clang libclang-rt-dev libomp-dev)

fuzz: $(FUZZ_TARGETS)

$(FUZZ_TARGETS): fuzz-%: fuzzers $(BUILD)/fuzz/seeds
	@tests/fuzz/run $* $(FUZZ_SECONDS) $(BUILD)/fuzz

$(BUILD)/fuzz/seeds: tests/fuzz/seeds | $(PROGRAMS)
	@$(WITH_PROGRAMS) $< $@

fuzzers:
	@$(MAKE) BUILD=$(BUILD)/fuzz CC=clang $(FUZZ_TARGETS:fuzz-%=$(BUILD)/fuzz/%_fuzz) \
		CFLAGS='-O1 $(SANITIZERS) -fsanitize=fuzzer-no-link -fno-openmp -Dexit=fuzz_exit'

# No target reaches the attack, the searches or the training.
NOT_FUZZED := $(addprefix common/split/,features/% model/% match/%) \
	$(addprefix common/captive/,edit/% harden/% export/% recognise/gate_% image/montage%) \
	common/cli/% common/data/models.c
FUZZED := $(filter-out $(NOT_FUZZED),$(LIBRARY_SOURCES)) tests/fuzz/designs.c

$(BUILD)/libfuzzed.a: $(call objects,$(FUZZED))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/%_fuzz: $(call objects,tests/fuzz/%_fuzz.c tests/fuzz/harness.c) $(BUILD)/libfuzzed.a
	$(LINK) -fsanitize=fuzzer

# LeakSanitizer stays off: a program that fails frees nothing. The fuzzers look for leaks.
# -Og compiles in two thirds of the time of -O1, and leaves more accesses to be checked.
sanitize:
	@SANITIZED=1 UBSAN_OPTIONS=exitcode=99 \
		ASAN_OPTIONS=detect_leaks=0:allocator_may_return_null=1:exitcode=99 \
		$(MAKE) BUILD=$(BUILD)/sanitize CFLAGS='-Og $(SANITIZERS)' test

# stb_ds's hash shifts a byte into an int's sign bit.
$(call objects,common/base/memory.c): override CFLAGS += -fno-sanitize=shift-base
