.PHONY: generate-proto lint-proto
generate: generate-proto
lint: lint-proto

generate-proto: $(GO_TOOLS) lint-tools
	cd api/proto && buf generate

lint-proto: lint-tools
	cd api/proto && buf lint && buf format --diff --exit-code
