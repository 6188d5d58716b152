# Each target sets up what it needs: the virtual environment, and any missing system packages.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: run test lint bench load simulate

run: .venv/has-server
	@sh .ci/system-packages pango || echo "Going on without Pango: everything but the PDF works."
	$(BIN)/fourfold serve $(ARGS)

test: .venv/has-dev
	@sh .ci/system-packages pango chromium firefox curl
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 $(ARGS)

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/source && ln -sfn ../../app .venv/source/fourfold
	$(BIN)/mypy
	$(BIN)/hadolint Dockerfile

bench: .venv/has-bench
	@sh .ci/system-packages pango
	$(BIN)/python -m compileall -q app
	$(BIN)/python -m benchmarks.speed $(ARGS)

load: .venv/has-dev
	@sh .ci/system-packages pango
	$(BIN)/python -m benchmarks.load $(ARGS)

simulate: .venv/has-server
	$(BIN)/python -m benchmarks.simulation $(ARGS)

$(BIN)/pip:
	@PYTHON=$(PYTHON) sh .ci/system-packages venv
	$(PYTHON) -m venv .venv

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing Fourfold and its '$*' Python packages into .venv"
	@$(INSTALL) '.[$*]'
	@touch $@
