PYTHON ?= python3
BIN = .venv/bin

.PHONY: demo install test test-all lowest lint bench requirements

# `make demo ARGS=--reuters` runs it on Reuters-21578.
demo: install
	@$(BIN)/keyjury demo $(ARGS)

install: .venv/installed

PYTEST = $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal
test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: .venv/installed-dev
	$(PYTEST) $(ARGS)

# A quick part of the suite that uses each library, on the lowest versions that pyproject.toml allows.
SMOKE = tests/workspace/api/test_api.py tests/extraction/corpora/test_formats.py tests/extraction/corpora/test_sheets.py \
	tests/extraction/methods/test_library.py tests/extraction/text/test_match.py tests/analysis/report/test_report.py \
	tests/deploy/test_office_network.py tests/workspace/test_accounts.py tests/language_models/test_servers.py \
	tests/extraction/engine/test_extraction_faults.py::test_a_cluster_that_loses_a_worker_gives_the_same_output_as_one_core
lowest:
	set -e; env=$$(mktemp -d); trap 'rm -rf "$$env"' EXIT; \
	$(PYTHON) -m venv $$env; \
	$$env/bin/pip install --quiet --disable-pip-version-check uv; \
	install="$$env/bin/uv pip install --quiet --python $$env/bin/python"; \
	$$install --resolution lowest-direct -r pyproject.toml --extra embedding --extra dask; \
	$$install hypothesis playwright psutil pytest pytest-django pytest-xdist requests; \
	$$env/bin/pytest -q -n auto --maxprocesses 4 --disable-warnings $(SMOKE) $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# Importing keyphrase_site refuses a Python that is too old. `make PYTHON=python3.12` names another.
.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/pip || { $(PYTHON) -c 'import keyphrase_site' && $(PYTHON) -m venv .venv; }
	$(BIN)/pip install --quiet -r requirements.txt
	$(BIN)/pip install --quiet --no-deps --editable .
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet -r requirements-dev.txt
	touch $@

# Pins anew what pyproject.toml asks for. It needs uv.
COMPILE = uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-header --no-annotate
requirements:
	$(COMPILE) -o requirements.txt
	$(COMPILE) --all-extras -c requirements.txt -o requirements-dev.txt
