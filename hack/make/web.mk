# The page. Its build is committed, so only these targets need Node.js.
WEB := workloads/dashboard/web
WEB_MODULES := $(WEB)/node_modules/.package-lock.json

.PHONY: web-types generate-web lint-web test-web
generate: generate-web
lint: lint-web

$(WEB_MODULES): $(WEB)/package-lock.json
	cd $(WEB) && npm ci
	@touch $@

web-types: $(WEB_MODULES) lint-tools
	cd $(WEB) && buf generate

generate-web: web-types ## Rebuild the page that nova embeds
	cd $(WEB) && npx vite build

lint-web: web-types
	$(WEB)/node_modules/.bin/biome ci --error-on-warnings
	cd $(WEB) && npx tsc
	cd $(WEB) && npx vite build --logLevel warn --emptyOutDir --outDir $(CURDIR)/bin/web
	@diff -rq $(WEB)/dist bin/web || { echo "the committed page is out of date: run make generate-web" >&2; exit 1; }

test-web: web-types ## Run the page's unit tests (needs Node.js)
	cd $(WEB) && npx vitest run
