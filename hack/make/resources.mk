.PHONY: generate-resources
generate: generate-resources

# Limits such as 21.5 degrees are fractions, which controller-gen takes only when told to.
generate-resources: $(GO_TOOLS)
	controller-gen object crd:allowDangerousTypes=true paths=./api/v1 output:crd:dir=config/crd/bases
