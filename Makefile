CARGO ?= cargo
CRDGEN = $(CARGO) run --quiet --locked --
# A folder whose bin/ has the oldest Rust that crdgen-core supports. It is installed if missing.
OLDEST_RUST ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/crdgen/rust-1.89

# The API server that test-cluster runs. conda-forge has 1.29 to 1.34, and Go builds the later ones.
export KUBERNETES ?= 1.34
BUILT_WITH_GO = 1.35 1.36 1.37 1.38
# The tests of tests/cluster that need more than CRDs, which is all that those servers have.
BEYOND_CRDS = built_in:: bundles:: conversion::nothing_is_lost installs:: operator:: requests:: topology:: yaml::
SKIPPED = $(if $(filter $(BUILT_WITH_GO),$(KUBERNETES)),$(BEYOND_CRDS:%=--skip %))

# What `make fuzz` runs, and for how long: cel, pattern or yaml.
PARSER ?= cel
SECONDS ?= 300

.PHONY: help generate verify test test-cluster test-go test-operators test-tools lint bench fuzz dist tables

help: ## Show this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-15s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

generate: ## Write generated/ from the Rust types
	$(CRDGEN) generate

verify: ## Fail if generated/ is out of date
	$(CRDGEN) diff

test: ## Run the tests that need no server
	$(CARGO) test --locked

test-cluster: ## Run the tests against a throw-away API server; KUBERNETES=1.37 for another
	$(CARGO) test --locked --test cluster --no-run
	tests/cluster/apiserver $(CARGO) test --locked --test cluster -- $(SKIPPED)

test-go: ## Compare with controller-gen, and run test-cluster on 1.35 and later; needs Go
	$(CARGO) test --locked --test cluster -- --ignored
	set -e; for version in $(BUILT_WITH_GO); do $(MAKE) test-cluster KUBERNETES=$$version; done

test-operators: $(OLDEST_RUST)/bin/cargo ## Build scratch operators on the oldest and the newest kube and Rust; SKIP=import:: leaves tests out
	OLDEST_RUST=$(OLDEST_RUST) tests/cluster/apiserver $(CARGO) test --locked --test operators -- $(SKIP:%=--skip %)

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

bench: ## Measure speed and memory, as in docs/performance.md; ROWS=size for one group
	$(CARGO) bench --locked --bench speed -- $(ROWS)

fuzz: ## Fuzz a parser with cargo-fuzz; PARSER=yaml SECONDS=60 for another
	tests/fuzz/run $(PARSER) $(SECONDS)

dist: ## Write target/dist/crdgen-*.tar.gz: the stripped binary, its completions and the licence
	CARGO=$(CARGO) .ci/dist

tables: ## Refresh the tables of rules in docs/, and those of Kubernetes' own types; needs Go
	UPDATE_TABLES=1 $(CARGO) test --locked --test suite -- tables:: docs::
	UPDATE_TABLES=1 tests/cluster/apiserver $(CARGO) test --locked --test cluster -- --include-ignored topology built_in
