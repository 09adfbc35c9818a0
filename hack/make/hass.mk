.PHONY: home-assistant pin-home-assistant lint-home-assistant
lint: lint-home-assistant

home-assistant: ## Run a real Home Assistant with demo devices on loopback, to try Nova against
	go run ./test/e2e/realhass/start --dir data/home-assistant $(FLAGS)

pin-home-assistant:
	hack/home-assistant/install --pin

lint-home-assistant: speech-tools
	cd hack/home-assistant && $(SPEECH_TOOLS)/bin/ruff check --config $(CURDIR)/$(SPEECH)/pyproject.toml && \
	  $(SPEECH_TOOLS)/bin/ruff format --config $(CURDIR)/$(SPEECH)/pyproject.toml --diff && \
	  $(SPEECH_TOOLS)/bin/mypy --strict --ignore-missing-imports --allow-subclassing-any serve.py custom_components/described_house
