VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
PREFIX ?= $(HOME)/.local
# With netgo and osusergo the standard library is the same with and without cgo, so all programs and tests
# share one compilation of their dependencies.
# grpcnotrace leaves out a debugging page, whose template would make the linker keep every method.
export GOFLAGS += -tags=netgo,osusergo,grpcnotrace
# go-nvml wraps functions that NVIDIA has deprecated, and would print pages of warnings.
export CGO_CFLAGS ?= -O2 -Wno-deprecated-declarations
GO_BUILD = go build -ldflags '-s -w -X nova.home.arpa/nova/internal/version.Version=$(VERSION)'
PLATFORM = $(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: build run install dist test-go lint-go lint-generated e2e bench
test: test-go
lint: lint-go lint-generated

build: ## Build bin/nova
	CGO_ENABLED=0 $(GO_BUILD) -o bin/nova ./cmd/nova

run: build ## Start the demo house with local speech
	bin/nova up --demo

install: build ## Copy nova into PREFIX/bin (default ~/.local/bin)
	mkdir -p $(DESTDIR)$(PREFIX)/bin
	install -m 0755 bin/nova $(DESTDIR)$(PREFIX)/bin/nova

dist: build ## Write an archive of nova, its manual and its skills to bin/dist
	mkdir -p bin/dist
	tar -czf bin/dist/nova-$(VERSION)-$(PLATFORM).tar.gz LICENSE README.md AGENTS.md docs skills -C bin nova

test-go:
	go test $(GOTESTFLAGS) ./...

lint-go: lint-tools
	golangci-lint run --timeout 20m ./...
	go mod tidy -diff

lint-generated:
	hack/check-generated

e2e: build ## Run the end-to-end specs, or with LABEL=x those of one label
	hack/e2e '$(LABEL)'

BENCHES = $(patsubst hack/bench/%/main.go,%,$(wildcard hack/bench/*/main.go))
bench: build ## Print the figures of all groups, or with BENCH=x of one, and write them to bin/bench
	@for name in $(or $(BENCH),$(BENCHES)); do \
		[ -f hack/bench/$$name/main.go ] || { echo "there is no benchmark $$name; choose from: $(BENCHES)" >&2; exit 2; }; \
		go run ./hack/bench/$$name; \
	done
