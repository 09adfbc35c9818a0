# Pinned development tools. Go programs are pinned in hack/tools/go.mod; the rest come from conda-forge.
LINT_PACKAGES := buf=1.66.0 golangci-lint=2.12.2
LINT_TOOLS := $(NOVA_CACHE)/tools/lint
GO_TOOLS := bin/tools/.installed
export PATH := $(LINT_TOOLS)/bin:$(PATH)

$(GO_TOOLS): hack/tools/go.mod
	GOBIN=$(CURDIR)/bin/tools go install -C hack/tools tool
	@touch $@

.PHONY: lint-tools
lint-tools:
	@hack/conda-env $(LINT_TOOLS) $(LINT_PACKAGES)
