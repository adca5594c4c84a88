//! Where work runs.
//!
//! Walks over schemas and values recurse, and the limits on depth keep them within `STACK_SIZE`.
//! A library call gets one such stack for as long as it lasts. Only the command line has a pool,
//! so a program that uses the library is left with no threads of ours.

use std::cell::Cell;
use std::{panic, thread};

use rayon::prelude::*;

const STACK_SIZE: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Caller,
    LibraryCall,
    Pool,
}

thread_local!(static OWNER: Cell<Owner> = const { Cell::new(Owner::Caller) });

/// Runs `work` on a stack that is deep enough, or as it is where no thread can be had.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if OWNER.get() != Owner::Caller {
        return work();
    }
    let mut work = Some(work);
    let result = thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let running = builder.spawn_scoped(scope, || {
            OWNER.set(Owner::LibraryCall);
            work.take().map(|work| work())
        });
        (running.ok()?.join()).unwrap_or_else(|panic| panic::resume_unwind(panic))
    });
    match (result, work) {
        (Some(result), _) => result,
        (None, Some(work)) => work(),
        (None, None) => unreachable!("the thread that takes the work gives its result"),
    }
}

/// Runs `work` in a pool, where [`map`] and [`join`] use all cores.
pub fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_SIZE)
        .start_handler(|_| OWNER.set(Owner::Pool));
    match pool.build() {
        Ok(pool) => pool.install(work),
        Err(_) => on_deep_stack(work),
    }
}

/// The results in the order of `items`.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    match OWNER.get() {
        Owner::Pool => Vec::from_iter(items).into_par_iter().map(work).collect(),
        _ => items.into_iter().map(work).collect(),
    }
}

/// As [`map`], with the results joined into one list.
pub fn flat_map<T: Send, R: IntoIterator + Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R::Item> {
    map(items, work).into_iter().flatten().collect()
}

/// The results of both.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    match OWNER.get() {
        Owner::Pool => rayon::join(a, b),
        _ => (a(), b()),
    }
}
