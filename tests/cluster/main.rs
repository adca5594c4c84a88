//! Tests against a real API server: `make test-cluster`.
//!
//! They run in parallel on one server, so each uses API groups or object names of its own.
//! Those that need Go, and no server, are ignored except by `make test-go`.

#[path = "../common/mod.rs"]
#[allow(
    dead_code,
    reason = "some of it is only for the tests without a server"
)]
mod common;

mod apis;
mod built_in;
mod bundles;
mod controller_gen;
mod conversion;
mod go;
mod harness;
mod installs;
mod operator;
mod recorded;
mod replay;
mod requests;
mod server;
mod shapes;
mod topology;
mod upgrades;
mod yaml;
