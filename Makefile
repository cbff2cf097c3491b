# Each target sets up what it needs in a virtual environment, and rebuilds the core if it changed.
PYTHON ?= python3
VENV ?= .venv
BASE ?= HEAD
BIN := $(abspath $(VENV))/bin
CORE := $(shell find src -name '*.pyx' -o -name '*.px[di]' -o -name '*.[ch]')
CORE += python/zjh/table/betting.py python/zjh/table/settlement.py

# Setting up is shown only if it fails.
QUIETLY := > $(VENV)/setup.log 2>&1 || { cat $(VENV)/setup.log; exit 1; }
INSTALL := $(BIN)/python -m pip install

# cython-lint runs pycodestyle by name, and the site's builder runs ruff.
export PATH := $(BIN):$(PATH)

.PHONY: demo bot test lint docs bench bench-check bench-smoke wheel-check sanitize fuzz emulate clean

demo: $(VENV)/built
	@$(BIN)/python examples/demo.py

bot: $(VENV)/built
	$(BIN)/python -m zjh.strategy.shipping

test: $(VENV)/built $(VENV)/group-test
	$(BIN)/python -m pytest -n auto $(ARGS)

lint: $(VENV)/built $(VENV)/group-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/cython-lint src
	$(BIN)/mypy
	MYPYPATH=src $(BIN)/python -m mypy.stubtest zjh_fast --allowlist .ci/stubtest-allowlist.txt

docs: $(VENV)/built $(VENV)/group-docs
	$(BIN)/mkdocs build

bench: $(VENV)/built $(VENV)/group-rivals
	@cd benchmarks && $(BIN)/python -m rivals $(ARGS)

bench-check: $(VENV)/built $(VENV)/group-bench
	@cd benchmarks && $(BIN)/python -m check '$(BASE)' $(ARGS)

bench-smoke: $(VENV)/built $(VENV)/group-rivals
	$(BIN)/python -m pytest benchmarks --small --benchmark-disable
	$(BIN)/python -m pytest benchmarks/check/try_check.py
	cd benchmarks && $(BIN)/python -m rivals --small && $(BIN)/python -m rivals --small --details

wheel-check: $(VENV)/group-package
	.ci/wheel-check $(BIN)/python

sanitize: $(VENV)/built $(VENV)/group-test
	.ci/sanitize $(BIN)/python

fuzz: $(VENV)/built
	.ci/fuzz $(BIN)/python

emulate: $(VENV)/built $(VENV)/group-test
	.ci/emulate $(BIN)/python -n auto

clean:
	rm -rf $(VENV) build dist *.egg-info
	find src -name '*.so' -delete

$(VENV)/created:
	@$(PYTHON) -m venv $(VENV)
	@$(INSTALL) 'pip>=25.1' $(QUIETLY)
	@touch $@

$(VENV)/installed: pyproject.toml setup.py | $(VENV)/created
	@echo "Building zjh in $(VENV), which takes about a minute."
	@$(INSTALL) --group build $(QUIETLY)
	@$(INSTALL) --no-build-isolation --editable . $(QUIETLY)
	@touch $@ $(VENV)/built

# Installing builds too, after make has found this stamp missing; hence the second look.
# A rebuild is not hidden, since its warnings are about the change in hand.
$(VENV)/built: $(CORE) | $(VENV)/installed
	@[ -z "$$(find $(CORE) -newer $@)" ] || $(BIN)/python setup.py --quiet build_ext --inplace
	@touch $@

$(VENV)/group-%: pyproject.toml | $(VENV)/created
	@echo "Installing the $* tools."
	@$(INSTALL) --group $* $(QUIETLY)
	@touch $@
