SOVITS_TOOLS := $(NOVA_CACHE)/tools/gpt-sovits
# Another Python with the lock's packages spares the download of PyTorch.
SOVITS_PYTHON := $(SOVITS_TOOLS)/bin/python

.PHONY: check-sovits
check-sovits: $(SOVITS_PYTHON) ## Train and speak with GPT-SoVITS's real source on random weights (CHECKOUT=, NLTK_DATA=)
	scratch=$$(mktemp -d); trap 'rm -rf "$$scratch"' EXIT; \
	$(SOVITS_PYTHON) workloads/speech/tests/real_sovits.py "$(CHECKOUT)" "$(NLTK_DATA)" "$$scratch"

$(SOVITS_TOOLS)/bin/python:
	python3 -m venv $(SOVITS_TOOLS)
	$(SOVITS_TOOLS)/bin/pip install --quiet --require-hashes --no-deps --only-binary :all: \
	  --requirement workloads/speech/locks/gpt-sovits.txt || { rm -rf $(SOVITS_TOOLS); exit 1; }
