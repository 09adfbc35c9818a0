SPEECH := workloads/speech
SPEECH_TOOLS := $(NOVA_CACHE)/tools/speech
SPEECH_LOCKS := whisper moonshine nemotron faster-whisper faster-whisper-cuda piper kokoro qwen3-tts dots-tts gpt-sovits development
SPEECH_LOCKS += sherpa-speaker resemblyzer onnx-embedding

.PHONY: speech-tools generate-speech lock-speech lint-speech test-speech
generate: generate-speech
lint: lint-speech
test: test-speech

speech-tools:
	@cmp -s $(SPEECH)/locks/development.txt $(SPEECH_TOOLS)/installed.txt || { \
	  echo "Installing the Python tools into $(SPEECH_TOOLS)"; \
	  python3 -m venv --clear $(SPEECH_TOOLS); \
	  $(SPEECH_TOOLS)/bin/pip install --quiet --disable-pip-version-check --no-compile --require-hashes --no-deps --only-binary :all: \
	    --requirement $(SPEECH)/locks/development.txt; \
	  cp $(SPEECH)/locks/development.txt $(SPEECH_TOOLS)/installed.txt; }

generate-speech: speech-tools
	$(SPEECH_TOOLS)/bin/python -m grpc_tools.protoc --proto_path api/proto \
	  --python_out $(SPEECH) --pyi_out $(SPEECH) --grpc_python_out $(SPEECH) nova/engine/v1/engine.proto nova/engine/v1/speaker.proto nova/engine/v1/embedding.proto

lock-speech: speech-tools ## Lock the speech environments again (UPGRADE=1 takes newer versions)
	cd $(SPEECH) && for group in $(SPEECH_LOCKS); do \
	  $(SPEECH_TOOLS)/bin/uv pip compile --quiet --group $$group --universal --python-version 3.10 --only-binary :all: \
	    --generate-hashes --no-header --no-annotate $(if $(UPGRADE),--upgrade) --output-file locks/$$group.txt; \
	done

lint-speech: speech-tools
	cd $(SPEECH) && $(SPEECH_TOOLS)/bin/ruff check && $(SPEECH_TOOLS)/bin/ruff format --diff && $(SPEECH_TOOLS)/bin/mypy

test-speech: speech-tools
	cd $(SPEECH) && $(SPEECH_TOOLS)/bin/pytest --quiet
