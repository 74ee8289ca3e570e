# Each target first installs what it needs into .venv.
PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
INSTALLED := .venv/installed-$(EXTRAS)

.PHONY: verify nightly report test faults mutants lint install

verify: install
	$(BIN)/lpsbm verify

nightly: install
	$(BIN)/lpsbm verify --profile nightly --history reports/history

# The report that is committed, and its picture. It needs Chromium, and EXTRAS=dev,browser,libraries.
report: install
	$(BIN)/lpsbm verify --profile nightly --history reports/history --out reports
	$(BIN)/python reports/picture.py

test: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n auto --maxprocesses 8 --dist worksteal

faults: install
	$(BIN)/python tests/faults/plant.py

mutants: install
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python tests/faults/mutate.py

lint: install .venv/typed/lpsbm
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[$(EXTRAS)]'
	touch $@

# mypy cannot follow the mapping of the three folders into the package lpsbm, so links spell it out.
.venv/typed/lpsbm:
	mkdir -p $@
	ln -s ../../../solvers ../../../verify ../../../properties $@
