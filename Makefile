# Needs only Python 3.11 or later, git and make. Everything else goes into .tools and .venv.
PYTHON ?= python3
UV := .tools/bin/uv
BIN := .venv/bin

.PHONY: play test lint dev

play: $(UV)
	@$(UV) sync --quiet --frozen --no-dev --inexact
	@$(BIN)/onepage serve $(ARGS)

test: dev
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(ARGS)

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dev: $(UV)
	$(UV) sync --quiet --locked --all-extras

$(UV):
	$(PYTHON) -m venv .tools
	.tools/bin/pip install --quiet "uv>=0.8"
