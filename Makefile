# Each target sets up what it needs in a virtual environment, and rebuilds the core if it changed.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet
CORE := $(shell find src -name '*.pyx' -o -name '*.px[di]' -o -name '*.[ch]')

.PHONY: demo test lint bench bench-check bench-smoke wheel-check sanitize fuzz emulate clean

demo: $(VENV)/built
	@$(BIN)/python examples/demo.py

test: $(VENV)/built $(VENV)/group-test
	$(BIN)/python -m pytest

# cython-lint runs pycodestyle by name.
lint: export PATH := $(abspath $(BIN)):$(PATH)
lint: $(VENV)/built $(VENV)/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint src
	$(BIN)/mypy
	MYPYPATH=src $(BIN)/python -m mypy.stubtest zjh_fast --allowlist .ci/stubtest-allowlist.txt

bench: $(VENV)/built $(VENV)/extra-bench
	$(BIN)/python benchmarks/ratios.py $(ARGS)

bench-check: $(VENV)/built $(VENV)/extra-bench
	$(BIN)/python benchmarks/ratios.py --check $(ARGS)

bench-smoke: $(VENV)/built $(VENV)/extra-bench
	$(BIN)/python -m pytest benchmarks --small --benchmark-disable

wheel-check: $(VENV)/created
	.ci/wheel-check $(BIN)/python

sanitize: $(VENV)/built $(VENV)/group-test
	.ci/sanitize $(BIN)/python

fuzz: $(VENV)/built
	.ci/fuzz $(BIN)/python

emulate: $(VENV)/built $(VENV)/group-test
	.ci/emulate $(BIN)/python

clean:
	rm -rf $(VENV) build dist *.egg-info
	find src -name '*.so' -delete

$(VENV)/created:
	$(PYTHON) -m venv $(VENV)
	$(INSTALL) 'pip>=25.1'
	touch $@

$(VENV)/installed: pyproject.toml setup.py | $(VENV)/created
	$(INSTALL) --group build
	$(INSTALL) --no-build-isolation --editable .
	touch $@ $(VENV)/built

# Installing builds too, after make has found this stamp missing; hence the second look.
$(VENV)/built: $(CORE) | $(VENV)/installed
	@[ -z "$$(find $(CORE) -newer $@)" ] || $(BIN)/python setup.py --quiet build_ext --inplace
	touch $@

$(VENV)/group-%: pyproject.toml | $(VENV)/created
	$(INSTALL) --group $*
	touch $@

$(VENV)/extra-%: pyproject.toml | $(VENV)/installed
	$(INSTALL) --no-build-isolation --editable '.[$*]'
	touch $@
