PYTHON ?= python3
BIN := .venv/bin
NODE := node_modules/.bin
LOWEST := .venv-lowest
PYTEST := pytest -n 3 --dist loadgroup

.PHONY: lab test test-slow test-all test-lowest test-setup lint format docs bench soak try-model setup system

lab: setup
	$(BIN)/browserlab lab

test: test-setup
	$(BIN)/$(PYTEST) -m "not slow"

test-slow: test-setup
	$(BIN)/$(PYTEST) -m slow

test-all: test-setup
	$(BIN)/$(PYTEST)

# The quick tests, on the oldest versions that pyproject.toml allows users.
test-lowest: test-setup
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile --quiet --python $(LOWEST) --resolution lowest-direct --extra agent --extra dask \
		--output-file $(LOWEST)/versions.txt pyproject.toml
	$(BIN)/uv pip install --quiet --python $(LOWEST) --constraint $(LOWEST)/versions.txt --editable ".[dev]"
	$(LOWEST)/bin/$(PYTEST) -m "not slow"

test-setup: setup
	@tools/system-packages test
	@$(BIN)/python -m compileall -q browserlab

lint: setup node_modules/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(NODE)/biome ci .
	$(NODE)/tsc -p extension/injected
	$(NODE)/tsc -p widgets
	$(NODE)/tsc -p extension

format: setup node_modules/.installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(NODE)/biome format --write .

# The manual, in site/.
docs: setup
	$(BIN)/mkdocs build --strict

bench: setup
	@$(BIN)/python -m pip install --quiet --editable ".[bench]"
	@$(BIN)/python -m compileall -q browserlab
	$(BIN)/python -m tests.benchmarks $(OPTIONS) $(ONLY)

soak: setup
	$(BIN)/python -m tests.soak $(OPTIONS)

# The agent with a small real model. It needs micromamba, and installs into .real-model/.
try-model: setup
	$(BIN)/python -m tests.real_model

setup: system .venv/.installed

system:
	@PYTHON=$(PYTHON) tools/system-packages run

.venv/.installed: pyproject.toml | system
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@

node_modules/.installed: package.json
	@tools/system-packages lint
	npm install --no-package-lock --no-audit --no-fund
	@touch $@
