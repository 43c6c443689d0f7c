PYTHON ?= python3
BIN := .venv/bin
NODE := node_modules/.bin

.PHONY: lab test lint format bench soak setup system

lab: setup
	$(BIN)/browserlab lab

test: setup
	@tools/system-packages test
	@$(BIN)/python -m compileall -q browserlab
	$(BIN)/pytest -n 3 --dist loadfile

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

bench: setup
	@$(BIN)/python -m compileall -q browserlab
	$(BIN)/python -m tests.benchmarks $(ONLY)

soak: setup
	$(BIN)/python -m tests.soak $(OPTIONS)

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
