PYTHON ?= python3
BIN := .venv/bin

.PHONY: run lan site test lint streams benchmark

run: .venv/.run
	$(BIN)/streamlit run app.py

lan: .venv/.run
	$(BIN)/streamlit run app.py --server.address=0.0.0.0

site: .venv/.run
	$(BIN)/python -m rejection_lab site site

test: .venv/.dev
	$(BIN)/python -m tests.install_browser
	$(BIN)/python -m pytest -n 2 --dist loadgroup --no-loadscope-reorder

lint: .venv/.dev node_modules/.package-lock.json
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	node_modules/.bin/biome ci .
	node_modules/.bin/tsc
	if command -v actionlint; then actionlint; else echo 'NOT CHECKED: the workflow needs actionlint'; fi

streams: .venv/.dev
	$(BIN)/python -m tests.streams.versions

benchmark: .venv/.dev
	$(BIN)/python -m tests.install_browser
	$(BIN)/python -m benchmarks

$(BIN)/pip:
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or newer is needed")'
	$(PYTHON) -m venv .venv

.venv/.run: requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet -r requirements.txt
	touch $@

.venv/.dev: requirements.txt pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

node_modules/.package-lock.json: package.json
	npm install --no-audit --no-fund --no-package-lock
	touch $@
