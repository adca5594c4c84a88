CARGO ?= cargo
CRDGEN = $(CARGO) run --quiet --locked --

.PHONY: help generate verify test test-cluster lint bench topology

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

generate: ## Write generated/ from the Rust types
	$(CRDGEN) generate

verify: ## Fail if generated/ is out of date
	$(CRDGEN) diff

test: ## Run the tests that need no server
	$(CARGO) test --locked

test-cluster: ## Run the tests against a throw-away kube-apiserver
	$(CARGO) test --locked --test cluster --no-run
	tests/cluster/apiserver $(CARGO) test --locked --test cluster

lint: ## Check formatting, clippy, rustdoc and each feature set
	$(CARGO) fmt --check
	$(CARGO) clippy --locked --all-targets --test cluster -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --no-deps
	for features in latest latest,cli latest,apis earliest earliest,cli; do \
		$(CARGO) clippy --locked --no-default-features --features k8s-openapi/$$features -- -D warnings || exit; \
	done

bench: ## Measure speed and memory against the targets in docs/performance.md
	$(CARGO) bench --locked --bench speed

topology: ## Refresh the list and map types of Kubernetes' own types from a server
	UPDATE_TOPOLOGY=1 tests/cluster/apiserver $(CARGO) test --locked --test cluster topology
