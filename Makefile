VERSION := $(shell cat .python-version)
# A pyenv shim may exist without its version, so each candidate is tried.
PYTHON ?= $(shell python$(VERSION) -c "import sys; print(sys.executable)" 2>/dev/null || uv python find $(VERSION) 2>/dev/null)
NO_PYTHON = gaptools needs Python $(VERSION), since ONNX Runtime has no newer build. Get it with: uv python install $(VERSION)
BIN := .venv/bin
LIGHT := .venv-light/bin
# Test processes run side by side, so each keeps to one thread.
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -n auto --dist loadscope

.PHONY: demo test test-slow test-all lint man bench accuracy model fillers constraints clean

demo: .venv-light/installed
	mkdir -p demo
	$(LIGHT)/gf-clean examples/texts/la-cle-du-grenier.txt \
	  | $(LIGHT)/gf-predict -e examples/imparfait.txt --explain --max-gaps 12 --min-distance 3 -o demo/gaps.jsonl
	$(LIGHT)/gf-export --to text demo/gaps.jsonl
	$(LIGHT)/gf-export --to html -o demo/worksheet.html demo/gaps.jsonl
	@echo "Open demo/worksheet.html in a browser."

test: .venv/installed
	$(PYTEST) -m "not slow"

# Needs the programs that .ci/run installs: Chromium, LibreOffice, GNU parallel, mandoc, strace and npm.
test-slow: .venv/installed
	$(PYTEST) -m slow

test-all: test test-slow

lint: .venv/installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

man: .venv/installed
	$(BIN)/python -m scripts.man_pages

# DATA is a directory of corpora, and PEER a Python with spaCy: see docs/speed.md and recipe/README.md.
bench: .venv/installed
	$(BIN)/python -m benchmarks.speed $(DATA) --peer-python $(PEER)
	$(BIN)/python -m benchmarks.paper_speed $(DATA)
	$(BIN)/python -m benchmarks.bundle_speed $(DATA)

accuracy: .venv/installed
	$(BIN)/python -m benchmarks.accuracy $(DATA)/eval $(if $(PEER),--peer-python $(PEER))

model: .venv/installed
	$(BIN)/python -m recipe $(DATA) build/recipe gaptools/data/model

fillers: .venv/installed
	$(BIN)/python -m recipe.filler $(DATA) build/fillers gaptools/data/fillers

# Pins the latest release of every dependency. torch pins its own CUDA libraries, which differ by platform.
constraints:
	$(or $(PYTHON),$(error $(NO_PYTHON))) -m venv .venv
	$(BIN)/pip install --quiet --upgrade --upgrade-strategy eager --editable ".[all,recipe,dev]"
	$(BIN)/pip list --format freeze --exclude gaptools --exclude pip | grep -Eiv '^(nvidia|cuda|triton)' >constraints.txt

clean:
	rm -rf .venv .venv-light build demo

.venv-light/installed: pyproject.toml
	$(or $(PYTHON),$(error $(NO_PYTHON))) -m venv .venv-light
	$(LIGHT)/pip install --quiet --editable .
	touch $@

.venv/installed: pyproject.toml constraints.txt
	$(or $(PYTHON),$(error $(NO_PYTHON))) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[all,recipe,dev]"
	touch $@
