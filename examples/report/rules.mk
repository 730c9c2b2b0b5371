# `make report LEF=... LIB=... DEF=...`: where to split, and what still leaks. See report.mk.
.PHONY: report

report: $(PROGRAMS)
	@$(WITH_PROGRAMS) $(MAKE) -s -f examples/report/report.mk OUT=$(or $(OUT),$(BUILD)/report)
