.PHONY: build-satellite build-nodeagent

build-satellite: ## Build bin/nova-satellite
	$(GO_BUILD) -o bin/nova-satellite ./cmd/nova-satellite

build-nodeagent: ## Build bin/nova-nodeagent
	$(GO_BUILD) -o bin/nova-nodeagent ./cmd/nova-nodeagent
