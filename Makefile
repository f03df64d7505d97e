PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.installed

.PHONY: book test lint notebooks reproduce lock clean

book: $(READY)  ## the site, in _build/html; any warning is an error
	$(BIN)/jupyter-book build . --warningiserror --nitpick --keep-going
	test -f _build/html/book/index.html

test: $(READY)
	$(BIN)/pytest

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: $(READY)  ## run the notebooks (or NAMES) with their defaults, and store the outputs in the .ipynb
	$(BIN)/python -m psycholing.experiments.notebooks $(NAMES)

reproduce: $(READY)  ## every stored run, again
	$(BIN)/psycholing run --all

lock: $(READY)  ## record what .venv holds, without the parts of torch that depend on the platform
	$(BIN)/pip freeze --exclude-editable | sed 's/+cpu$$//' | grep -Eiv '^(nvidia|triton|cuda)' > requirements.lock

clean:
	rm -rf _build

$(READY): requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements.lock --editable '.[book,dev]'
	touch $@
