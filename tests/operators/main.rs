//! Scratch operators, built as their authors would build them: `make test-operators`.

#[path = "../common/sandbox.rs"]
#[allow(dead_code, reason = "some of it is only for the other tests")]
mod sandbox;

mod any_kube;
mod guide;
mod operator;
