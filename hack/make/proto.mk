.PHONY: generate-proto lint-proto
generate: generate-proto
lint: lint-proto

# Each service lists its REST routes beside its contract, and the gateway's generator takes one file.
generate-proto: $(GO_TOOLS) lint-tools
	{ printf 'type: google.api.Service\nconfig_version: 3\nhttp:\n  rules:\n'; sed 's/^/    /' api/proto/nova/*/v1/routes.yaml; } >bin/routes.yaml
	cd api/proto && buf generate

lint-proto: lint-tools
	cd api/proto && buf lint && buf format --diff --exit-code
