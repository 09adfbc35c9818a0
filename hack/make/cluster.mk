.PHONY: images cluster-tools cluster-up cluster-down

images: speech-tools ## Build the images into bin/images (ARCH, IMAGES, TAG; REGISTRY=host/path pushes them)
	@PATH=$$PATH:$(SPEECH_TOOLS)/bin go run ./hack/images --version '$(VERSION)' \
	  $(if $(ARCH),--arch '$(ARCH)') $(if $(TAG),--tag '$(TAG)') $(if $(REGISTRY),--push '$(REGISTRY)') \
	  $(if $(BASE),--base '$(BASE)') $(IMAGES)

cluster-tools: kubernetes-tools
	@hack/conda-env $(NOVA_CACHE)/tools/dns coredns=1.8.4

cluster-up: ## Start a two-node Kubernetes cluster on this machine (needs root)
	hack/cluster/cluster up

cluster-down: ## Stop that cluster
	hack/cluster/cluster down
