VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
OUT ?= results
BIN := .venv/bin

.PHONY: install run test test-slow lint constraints

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt .python-version
	@$(PYTHON) -c 'import sys; sys.exit(not sys.version.startswith("$(VERSION)."))' 2>/dev/null || { \
		echo "renyi needs Python $(VERSION), the latest that Ray has a build for, and $(PYTHON) is missing or is another."; \
		echo "Get it from https://www.python.org/downloads/, or with 'uv python install $(VERSION)' or 'pyenv install $(VERSION)'."; \
		echo "If it has another name, run: make PYTHON=/path/to/python"; exit 1; } >&2
	@$(BIN)/python --version 2>/dev/null | grep -qF ' $(VERSION).' || $(PYTHON) -m venv --clear .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[test]'
	touch $@

run: install
	$(BIN)/renyi run --out $(OUT)

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: install
	$(BIN)/pytest -m slow

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The latest release of everything, for Linux, macOS and Windows at once. It needs uv.
constraints:
	uv pip compile pyproject.toml --extra test --universal --python-version $(VERSION) --upgrade --no-annotate \
		--custom-compile-command 'make constraints' --quiet --output-file constraints.txt
