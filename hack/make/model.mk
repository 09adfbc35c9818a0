LLAMA_TOOLS := $(NOVA_CACHE)/tools/llama

.PHONY: llama-tools
llama-tools:
	@hack/conda-env $(LLAMA_TOOLS) llama.cpp=9222
