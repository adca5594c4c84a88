//! Tests against a real API server: `tests/cluster/apiserver cargo test --test cluster`.
//!
//! They run in parallel on one server, so each uses API groups or object names of its own.

mod harness;
mod server;
mod topology;
