# The control plane for envtest, with kubectl and Helm.
KUBERNETES_PACKAGES := kubernetes-server=1.34.3 kubernetes-client=1.34.3 etcd=3.4.16 kubernetes-helm=4.2.0
KUBERNETES_TOOLS := $(NOVA_CACHE)/tools/envtest
HELM := $(KUBERNETES_TOOLS)/bin/helm

.PHONY: kubernetes-tools generate-chart lint-chart
generate: generate-chart
lint: lint-chart

kubernetes-tools:
	@hack/conda-env $(KUBERNETES_TOOLS) $(KUBERNETES_PACKAGES)

# The chart is the source of the kustomize bases, and carries a copy of the CRDs.
render-chart = $(HELM) template nova charts/nova --namespace nova-system --show-only templates/$(1).yaml >config/$(2)/$(1).yaml
generate-chart: generate-resources kubernetes-tools
	rm -f charts/nova/files/crds/*.yaml
	cp config/crd/bases/*.yaml charts/nova/files/crds/
	$(call render-chart,operator-rbac,rbac)
	$(call render-chart,operator,operator)
	$(call render-chart,nodeagent,nodeagent)

lint-chart: kubernetes-tools
	$(HELM) lint --strict --quiet charts/nova
	$(HELM) lint --strict --quiet charts/nova --values controllers/testdata/values.yaml
	$(KUBERNETES_TOOLS)/bin/kubectl kustomize config/default >/dev/null
