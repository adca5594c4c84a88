CARGO ?= cargo
CRDGEN = $(CARGO) run --quiet --locked --
# A folder whose bin/ has the oldest Rust that crdgen-core supports. It is installed if missing.
OLDEST_RUST ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdgen/rust-1.89

# The API server that test-cluster runs. conda-forge has 1.29 to 1.34.
export KUBERNETES ?= 1.34

# What `make fuzz` runs, and for how long: cel, pattern or yaml.
PARSER ?= cel
SECONDS ?= 300

.PHONY: help generate verify test test-cluster test-operators test-tools lint bench fuzz dist tables

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

generate: ## Write generated/ from the Rust types
	$(CRDGEN) generate

verify: ## Fail if generated/ is out of date
	$(CRDGEN) diff

test: ## Run the tests that need no server
	$(CARGO) test --locked

test-cluster: ## Run the tests against a throw-away kube-apiserver; KUBERNETES=1.29 for another
	$(CARGO) test --locked --test cluster --no-run
	tests/cluster/apiserver $(CARGO) test --locked --test cluster

test-operators: $(OLDEST_RUST)/bin/cargo ## Build scratch operators on the oldest and the newest kube and Rust
	OLDEST_RUST=$(OLDEST_RUST) tests/cluster/apiserver $(CARGO) test --locked --test operators

test-tools: ## Give the OpenAPI to Redocly and to a client generator; needs npm and Python
	$(CARGO) build --locked
	tests/cluster/apiserver tests/tools/run $${CARGO_TARGET_DIR:-target}/debug/crdgen

$(OLDEST_RUST)/bin/cargo:
	micromamba create --yes --quiet --prefix $(OLDEST_RUST) --channel conda-forge rust=1.89

lint: ## Check formatting, clippy, rustdoc and each feature set
	$(CARGO) fmt --all --check
	$(CARGO) clippy --locked --all-targets --test cluster --test operators -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc --locked --no-deps
	$(CARGO) fmt --manifest-path tests/fuzz/Cargo.toml --check
	$(CARGO) clippy --locked --manifest-path tests/fuzz/Cargo.toml --target-dir target -- -D warnings
	$(CARGO) check --locked -p crdgen-core
	$(CARGO) check --locked -p crdgen-import

bench: ## Measure speed and memory, as in docs/performance.md
	$(CARGO) bench --locked --bench speed

fuzz: ## Fuzz a parser with cargo-fuzz; PARSER=yaml SECONDS=60 for another
	tests/fuzz/run $(PARSER) $(SECONDS)

dist: ## Write target/dist/crdgen-*.tar.gz: the stripped binary, its completions and the licence
	CARGO=$(CARGO) .ci/dist

tables: ## Refresh the tables of rules in docs/, and those of Kubernetes' own types
	UPDATE_TABLES=1 $(CARGO) test --locked --test suite -- tables:: docs::
	UPDATE_TABLES=1 tests/cluster/apiserver $(CARGO) test --locked --test cluster -- topology built_in
