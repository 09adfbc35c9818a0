# Other projects' own clients, to which the specs hold Nova's protocols.
PEERS := test/e2e/protocols/peers

.PHONY: protocol-peers lock-peers generate-esphome lint-peers
generate: generate-esphome
lint: lint-peers

protocol-peers:
	@$(PEERS)/install >/dev/null

lock-peers: speech-tools ## Lock the protocol specs' Python packages again (UPGRADE=1 takes newer versions)
	cd $(PEERS) && $(SPEECH_TOOLS)/bin/uv pip compile --quiet requirements.in --python-platform linux --python-version 3.11 --only-binary :all: \
	  --generate-hashes --no-header --no-annotate $(if $(UPGRADE),--upgrade) --output-file requirements.txt

generate-esphome: $(GO_TOOLS) lint-tools
	cd workloads/turn/esphome/native && buf generate

lint-peers: speech-tools
	cd $(PEERS) && $(SPEECH_TOOLS)/bin/ruff check --config $(CURDIR)/$(SPEECH)/pyproject.toml && \
	  $(SPEECH_TOOLS)/bin/ruff format --config $(CURDIR)/$(SPEECH)/pyproject.toml --diff && \
	  $(SPEECH_TOOLS)/bin/mypy --strict --python-executable "$$(./install)" .
