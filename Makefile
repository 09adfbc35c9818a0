.DEFAULT_GOAL := help
SHELL := bash
.SHELLFLAGS := -euo pipefail -c

export NOVA_CACHE ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/nova
export PATH := $(CURDIR)/bin/tools:$(PATH)

# Each file adds its own prerequisites to generate, lint and test.
include hack/make/*.mk

.PHONY: help generate lint test
help: ## List the targets
	@grep -hE '^[a-z0-9-]+:.*## ' $(MAKEFILE_LIST) | sort | awk -F ':.*## ' '{printf "  %-18s %s\n", $$1, $$2}'

generate: ## Rewrite every generated file

lint: ## Run the linters and type checkers, and check that generated files are current

test: ## Run the tests that need no outside program
