# `make bench` measures the figures of docs/benchmarks.md, one after another, so that no two share the cores.
# Each leaves $(OUT)/NAME.jsonl, and its run folders in $(OUT)/NAME. `make bench-NAME` makes one.
# A figure whose file is there is kept, so a run that was cut off goes on; OUT changes with the commit.
OUT ?= runs/bench/$(shell git describe --always --dirty 2>/dev/null || echo today)
SUITE := ros2_ws/src/xiao_hei_eval/xiao_hei_eval/tasks/suite

bench.questions := bench questions --seeds 0-3
bench.questions-panorama := bench questions --seeds 0-1 --robot panorama
bench.questions-cold := bench questions --seeds 3 --cold --per-type 2
bench.maps := bench mapping --seeds 0-4
bench.maps-panorama := bench mapping --seeds 0-1 --robot panorama
bench.maps-house := bench mapping --seeds 0 --home house
bench.memory := bench memory --seeds 0
bench.memory-studio := bench memory --seeds 1 --home studio
bench.speed := bench speed $(BAG:%=--recording %)
bench.search := bench search --seeds 10-15 --targets 4
bench.slowed := bench launched --seeds 0-9 --slow 1.5
bench.launched := bench launched --seeds 0-4
bench.launched-refrigerator := bench launched --seeds 0-4 --find refrigerator
bench.launched-panorama := bench launched --seeds 0 --robot panorama
bench.gazebo := bench launched --seeds 0-4 --simulator gazebo
bench.gazebo-refrigerator := bench launched --seeds 0-4 --simulator gazebo --find refrigerator
bench.cleanup-labels := bench cleanup --seeds 0-9 --lane world-public-labels --client next-actions
bench.cleanup-camera := bench cleanup --seeds 20-29 --client next-actions
bench.replies := bench replies
bench.goals := bench goals --seeds 900-929
bench.goals-disturbed := bench goals --seeds 900-929 --disturb
bench.goals-unverified := bench goals --seeds 700-729 --no-verify
bench.goals-disturbed-unverified := bench goals --seeds 700-729 --disturb --no-verify
bench.goals-camera := bench goals --seeds 930-959 --lane camera-grounded-labels
bench.goals-kills := bench goals --seeds 700-701 --kills 10
bench.tasks-grid := tasks init --grid --seed 0-2
bench.tasks-builtin := run --task $(SUITE) --harness builtin
bench.soak := bench soak --minutes 60

# The data for these is not in the repository: REAL holds scans and photo sets for `bench real`, BAG is a
# recording, and QUESTIONS are files for `ask --questions`.
ifdef REAL
bench.real := bench real $(REAL) --baseline
endif
ifdef BAG
bench.bag := replay $(BAG)
endif
$(foreach file,$(QUESTIONS),$(eval bench.language-$(basename $(notdir $(file))) := ask --questions $(file)))
$(foreach file,$(QUESTIONS),$(eval bench.language-guess-$(basename $(notdir $(file))) := ask --guess --questions $(file)))

FIGURES := $(sort $(patsubst bench.%,%,$(filter bench.%,$(.VARIABLES))))
FOLDERLESS := speed language-%

.PHONY: bench bench-faults

bench:
	@$(MAKE) --no-print-directory -j1 -k OUT=$(OUT) bench-faults $(FIGURES:%=bench-%)
	@echo "The figures are in $(OUT)"

$(FIGURES:%=bench-%): bench-%: $(OUT)/%.jsonl

bench-faults: assets
	@mkdir -p $(OUT)
	$(PYTEST) -q -s tests/xiao_hei/launching/test_faults.py > $(OUT)/faults.txt

$(OUT)/real.jsonl: | test-assets

$(OUT)/gazebo.jsonl $(OUT)/gazebo-refrigerator.jsonl: | setup-gazebo

$(OUT)/%.jsonl: | assets
	@mkdir -p $(OUT) && $(RM) -r $(OUT)/$*
	scripts/loopback-only $(BIN)/xiao-hei $(bench.$*) --json $(if $(filter $(FOLDERLESS),$*),,--out $(OUT)/$*) > $@.part
	@mv $@.part $@
