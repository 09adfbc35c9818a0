VOICE_PACKAGES := $(NOVA_CACHE)/tools/voice-packages
MINIATURES := qwen3-tts dots-tts

.PHONY: voice-packages conformance conformance-miniatures
test-speech: voice-packages
test-speech: export NOVA_VOICE_PACKAGES := $(VOICE_PACKAGES)

# Only the source of the pinned packages, without PyTorch or anything else that they import.
voice-packages: speech-tools
	@pinned=$$(awk '/^[a-z]/ { wanted = /^(qwen|dots)-tts==/ } wanted' workloads/speech/locks/{qwen3,dots}-tts.txt); \
	[ "$$pinned" = "$$(cat $(VOICE_PACKAGES)/installed.txt 2>/dev/null)" ] || { \
	  rm -rf $(VOICE_PACKAGES); \
	  echo "$$pinned" | $(SPEECH_TOOLS)/bin/pip install --quiet --disable-pip-version-check --no-compile --require-hashes --no-deps \
	    --ignore-requires-python --only-binary :all: --target $(VOICE_PACKAGES) --requirement /dev/stdin; \
	  echo "$$pinned" >$(VOICE_PACKAGES)/installed.txt; }

conformance: build ## Hold a synthesis engine to the contract (RUNTIME=, MODEL=, DEVICE=)
	NOVA_TEST_RUNTIME="$(RUNTIME)" NOVA_TEST_MODEL="$(MODEL)" NOVA_TEST_DEVICE="$(DEVICE)" hack/e2e conformance -ginkgo.focus "The chosen synthesiser"

conformance-miniatures: ## Run that on the PyTorch voices' real packages, with tiny random models
	for runtime in $(MINIATURES); do workloads/speech/tests/miniatures/run $$runtime; done
