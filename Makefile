PYTHON ?= python3
QUESTION ?= Find the chair closest to the refrigerator.
export QUESTION
BIN := .venv/bin

.PHONY: demo setup assets lint test

demo: setup
	@$(BIN)/xiao-hei launch sim once:=true question:="$$QUESTION" $(ARGS)

setup:
	@$(PYTHON) scripts/setup_venv.py

assets: setup
	$(BIN)/xiao-hei fetch-assets

lint: setup
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Downloads come first, since the tests have no network. A sourced ROS 2 brings pytest plugins that are not ours.
test: lint assets
	PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 scripts/loopback-only $(BIN)/pytest $(ARGS)
