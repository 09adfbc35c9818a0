.PHONY: ntfy-server
ntfy-server:
	@hack/conda-env $(NOVA_CACHE)/tools/ntfy ntfy=2.21.0
