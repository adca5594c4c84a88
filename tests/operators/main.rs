//! Scratch operators, built as their authors would build them: `make test-operators`.

#[path = "../common/mod.rs"]
#[allow(
    dead_code,
    unused_imports,
    reason = "some of it is only for the other tests"
)]
mod common;

mod any_kube;
mod by_hand;
mod guides;
mod import;
mod manual;
mod operator;
mod repository;
mod start;
