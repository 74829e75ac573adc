# Each target does its own set-up, in .venv and .tools.
PYTHON ?= python3
BIN := .venv/bin
CONTROL_PLANE := etcd kube-apiserver kubectl
PIP_INSTALL := pip install --quiet --disable-pip-version-check
# These tests need a real API server, or install the project.
SLOW_TESTS := --ignore=tests/live --ignore=tests/test_installation.py

.PHONY: demo test test-fast test-oldest test-image lint bench generate constraints clean

demo: .venv/.runs
	@$(BIN)/python -m sandbox.tools $(CONTROL_PLANE)
	@$(BIN)/python -m sandbox.demo

test: lint
	@$(BIN)/python -m sandbox.tools $(CONTROL_PLANE) helm kustomize actionlint
	$(BIN)/pytest --numprocesses=2 --dist=loadfile $(PYTEST_ARGS)

test-fast: .venv/.develops
	$(BIN)/pytest --numprocesses=auto $(SLOW_TESTS) $(PYTEST_ARGS)

# The fast tests, with the lowest version of each dependency that pyproject.toml allows.
test-oldest: .venv/.develops
	$(PYTHON) -m venv --clear .venv/oldest
	$(BIN)/python -m sandbox.oldest > .venv/oldest/constraints.txt
	.venv/oldest/bin/$(PIP_INSTALL) --constraint .venv/oldest/constraints.txt --editable '.[cel,dev]'
	.venv/oldest/bin/pytest --numprocesses=auto $(SLOW_TESTS) $(PYTEST_ARGS)

test-image: .venv/.runs
	$(BIN)/python -m sandbox.image $(IMAGE_ARGS)

lint: .venv/.develops
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.develops
	@$(BIN)/python -m sandbox.tools $(CONTROL_PLANE) opa wrk
	@$(BIN)/python -m bench $(BENCH_ARGS)

# The files that derive from the families' declarations. A test fails while one is out of date.
generate: .venv/.develops
	$(BIN)/python -m sandbox.chart_data > charts/usher/files/families.yaml
	$(BIN)/usher rules -o markdown > docs/rules.md

# Pins the newest version of everything. Use the oldest supported Python, so that the pins suit all of them.
constraints:
	$(PYTHON) -m venv --clear .venv/newest
	.venv/newest/bin/$(PIP_INSTALL) --editable '.[cel,dev]'
	echo '# The versions that the image and CI install. `make constraints` rewrites this file.' > constraints.txt
	.venv/newest/bin/pip freeze --exclude-editable >> constraints.txt

clean:
	rm -rf .venv .tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/$(PIP_INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/.develops: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/$(PIP_INSTALL) --constraint constraints.txt --editable '.[cel,dev]'
	@touch $@ .venv/.runs
