# Each target does its own set-up, in .venv and .tools.
PYTHON ?= python3
BIN := .venv/bin
CONTROL_PLANE := etcd kube-apiserver kubectl

.PHONY: demo test lint bench generate clean

demo: .venv/.runs
	@$(BIN)/python -m sandbox.tools $(CONTROL_PLANE)
	@$(BIN)/python -m sandbox.demo

test: lint
	@$(BIN)/python -m sandbox.tools $(CONTROL_PLANE) helm
	$(BIN)/pytest $(PYTEST_ARGS)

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

clean:
	rm -rf .venv .tools

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.runs: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.develops: pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[cel,dev]'
	@touch $@ .venv/.runs
