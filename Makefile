# Each target works alone on a fresh machine that has Python 3.11 or newer.
PYTHON ?= $(firstword $(foreach name,python3.11 python3.12 python3.13 python3,$(shell $(name) -c 'print("$(name)")' 2>/dev/null)))
BIN := .venv/bin
PIP := -m pip install --quiet --disable-pip-version-check
BIOME := npx --yes @biomejs/biome@2.6.11
OSCAR := examples/oscar/shop

.PHONY: demo test lint format calibrate oscar browser pins

demo: browser  ## careful beside naive, on the built-in shop
	@$(BIN)/skidpad demo

test: browser .venv/.dev $(OSCAR)/var/pristine.sqlite3
	$(BIN)/pytest -n 2 --dist loadgroup $(ARGS)

lint: .venv/.dev  ## needs Node, for the scripts that go into pages
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIOME) ci --error-on-warnings

format: .venv/.dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIOME) check --write

calibrate: browser  ## the table in docs/faults.md
	@$(BIN)/python scripts/calibrate.py $(SEED)

oscar: browser $(OSCAR)/var/pristine.sqlite3  ## careful and naive on a shop that we did not write
	@PATH="$(CURDIR)/$(BIN):$$PATH" examples/oscar/run.sh careful naive

browser: .venv/.base
	@$(BIN)/python scripts/get_chromium.py

pins:  ## pin the newest versions that pyproject.toml allows
	rm -rf .venv
	$(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) -e '.[all,dev]'
	$(BIN)/python -m pip freeze --exclude-editable > requirements.txt

.venv/.base: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python $(PIP) -c requirements.txt -e .
	@touch $@

.venv/.dev: .venv/.base
	$(BIN)/python $(PIP) -c requirements.txt -e '.[all,dev]'
	@touch $@

$(OSCAR)/var/pristine.sqlite3: $(OSCAR)/requirements.txt $(OSCAR)/seed.py
	$(PYTHON) -m venv $(OSCAR)/.venv
	$(OSCAR)/.venv/bin/python $(PIP) -r $(OSCAR)/requirements.txt
	SHOP_VAR="$(CURDIR)/$(OSCAR)/var" $(OSCAR)/.venv/bin/python $(OSCAR)/seed.py
