.PHONY: demo
demo: ## Write a static site to bin/demo that runs Nova and its panel in the browser
	go run ./hack/demo -version '$(VERSION)'
