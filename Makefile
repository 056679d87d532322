PYTHON ?= python3
QUESTION ?= Find the chair closest to the refrigerator.
export QUESTION
BIN := .venv/bin

.PHONY: demo setup assets test-assets lint test test-ros test-rest test-bench

demo: setup
	@$(BIN)/xiao-hei launch sim console:=true once:=true question:="$$QUESTION" $(ARGS)

setup:
	@$(PYTHON) scripts/setup_venv.py

assets: setup
	$(BIN)/xiao-hei fetch-assets

test-assets: assets
	XIAO_HEI_DETECTOR=hf:google/owlvit-base-patch32 $(BIN)/xiao-hei fetch-assets
	XIAO_HEI_DETECTOR=hf:facebook/detr-resnet-50 $(BIN)/xiao-hei fetch-assets

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	docker/lint.sh

# Downloads come first, since the tests have no network. A sourced ROS 2 brings pytest plugins that are not ours.
PYTEST := PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 scripts/loopback-only $(BIN)/pytest
# Two halves run side by side. All that starts ROS nodes is in one, since shared memory crosses network namespaces.
ROS_TESTS := tests/xiao_hei/launching tests/xiao_hei_app tests/workspace tests/test_setup.py
ROS_TESTS += tests/xiao_hei_eval tests/xiao_hei_sim tests/perception_sidecar tests/xiao_hei_console  # to even out the halves

# The tests start hundreds of processes. Where PYTHONDONTWRITEBYTECODE is set, each would compile the source again.
test: lint test-assets
	@$(BIN)/python -m compileall -q ros2_ws/src
ifdef ARGS
	$(PYTEST) $(ARGS)
else
	@$(MAKE) --no-print-directory -j2 test-ros test-rest
endif

test-ros:
	$(PYTEST) -q -m "not bench" -p no:cacheprovider $(ROS_TESTS)

test-rest:
	$(PYTEST) -q -m "not bench" $(addprefix --ignore=,$(ROS_TESTS))

test-bench: test-assets
	$(PYTEST) -q -m bench $(ARGS)

.PHONY: setup-gazebo test-gazebo

setup-gazebo: setup
	@$(BIN)/python scripts/setup_gazebo.py

test-gazebo: setup-gazebo assets
	$(PYTEST) tests/xiao_hei_sim/gazebo/real_world.py tests/xiao_hei/launching/real_gazebo*.py $(ARGS)

.PHONY: test-browser

# It needs chromium and espeak-ng on the PATH.
test-browser: assets
	$(BIN)/xiao-hei fetch-assets --speech
	$(PYTEST) tests/xiao_hei_console/real_browser.py $(ARGS)

.PHONY: test-robouse test-llama

# MuJoCo draws its videos with OSMesa: libosmesa6 on Debian and Ubuntu.
test-robouse: assets
	$(PYTEST) tests/xiao_hei_eval/interop/real_robouse.py $(ARGS)

test-llama: assets
	@$(BIN)/python scripts/setup_llama.py
	$(PYTEST) tests/xiao_hei_core/models/real_llama.py $(ARGS)

.PHONY: setup-dino dino-sidecar test-dino
DINO := .venv-dino

setup-dino: $(DINO)/setup.stamp

$(DINO)/setup.stamp: pyproject.toml constraints-dino.txt
	$(PYTHON) -m venv $(DINO)
	$(DINO)/bin/pip install --disable-pip-version-check -c constraints-dino.txt -e ".[dino]"
	$(DINO)/bin/python -c "import groundingdino.models"
	@touch $@

dino-sidecar: setup-dino
	XIAO_HEI_DETECTOR=groundingdino $(DINO)/bin/python -m perception_sidecar $(ARGS)

# It fetches BERT, so it keeps the network; it starts no ROS node.
test-dino: setup setup-dino
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 $(BIN)/pytest tests/perception_sidecar/dino/real_model.py $(ARGS)

include bench.mk
