# `make bench` measures the figures of docs/benchmarks.md, one after another, so that no two share the cores.
# Each leaves $(OUT)/NAME.jsonl, and its run folders in $(OUT)/NAME. `make bench-NAME` makes one.
# A figure whose file is there is kept, so a run that was cut off goes on; OUT changes with the commit.
OUT ?= runs/bench/$(shell git describe --always --dirty 2>/dev/null || echo today)
SUITE := ros2_ws/src/xiao_hei_eval/xiao_hei_eval/tasks/suite

bench.maps := bench mapping --seeds 0-4
bench.questions := bench questions --seeds 0-1
bench.search := bench search --seeds 13-15 --targets 4
bench.memory := bench memory --home studio --seeds 3
bench.goals-camera := bench goals --seeds 800-829 --lane camera-grounded-labels
bench.goals-labels := bench goals --seeds 900-929
bench.cleanup-camera := bench cleanup --seeds 30-36 --client next-actions
bench.cleanup-labels := bench cleanup --seeds 0-9 --lane world-public-labels --client next-actions
bench.tasks := run --task $(SUITE) --harness builtin
bench.speed := bench speed $(BAG:%=--recording %)
bench.slowed := bench launched --seeds 0-9 --slow 1.5

# The data for these is not in the repository: REAL holds scans and photo sets for `bench real`, BAG is a
# recording, HOMES are Sweet Home 3D plans, and QUESTIONS are files for `ask --questions`.
ifdef REAL
bench.real := bench real $(REAL) --baseline
endif
$(foreach file,$(HOMES),$(eval bench.maps-$(basename $(notdir $(file))) := bench mapping --seeds 0 --home $(file)))
$(foreach file,$(QUESTIONS),$(eval bench.language-$(basename $(notdir $(file))) := ask --questions $(file)))
$(foreach file,$(QUESTIONS),$(eval bench.language-guess-$(basename $(notdir $(file))) := ask --guess --questions $(file)))

FIGURES := $(sort $(patsubst bench.%,%,$(filter bench.%,$(.VARIABLES))))
FOLDERLESS := speed language-%

.PHONY: bench bench-faults bench-console

bench:
	@$(MAKE) --no-print-directory -j1 -k OUT=$(OUT) bench-faults bench-console $(FIGURES:%=bench-%)
	@echo "The figures are in $(OUT)"

$(FIGURES:%=bench-%): bench-%: $(OUT)/%.jsonl

bench-faults: assets
	@mkdir -p $(OUT)
	$(PYTEST) -q -s tests/xiao_hei/launching/test_faults.py > $(OUT)/faults.txt

bench-console: assets
	@mkdir -p $(OUT)
	scripts/loopback-only $(BIN)/python scripts/bench_console.py > $(OUT)/console.jsonl

$(OUT)/real.jsonl: | test-assets

$(OUT)/%.jsonl: | assets
	@mkdir -p $(OUT) && $(RM) -r $(OUT)/$*
	scripts/loopback-only $(BIN)/xiao-hei $(bench.$*) --json $(if $(filter $(FOLDERLESS),$*),,--out $(OUT)/$*) > $@.part
	@mv $@.part $@
