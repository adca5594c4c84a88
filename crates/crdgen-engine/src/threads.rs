//! Runs work in parallel with [`map`] and [`join`], and on a large stack with [`on_deep_stack`].
//!
//! Walks over schemas and values recurse, and the limits on depth keep them within `STACK_SIZE`.
//! A library call gets one such stack for as long as it lasts. Only the command line has a pool,
//! so a program that uses the library is left with no threads of ours.
//!
//! Work reaches a thread as a boxed `Job`. Otherwise rayon would be compiled again for each
//! caller, in every operator's build. Only the crate root is a stable interface.

use std::cell::Cell;
use std::panic;
use std::thread::{self, ScopedJoinHandle};

use rayon::prelude::*;

use crate::server_version::Asked;

const STACK_SIZE: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Caller,
    LibraryCall,
    Pool,
}

thread_local!(static OWNER: Cell<Owner> = const { Cell::new(Owner::Caller) });

type Job<'j> = Box<dyn FnOnce() + Send + 'j>;

/// A job's result, and the features that it asked about, which count for the thread that waits.
type Outcome<T> = Option<(T, Asked)>;

fn job<'j, T: Send>(result: &'j mut Outcome<T>, work: impl FnOnce() -> T + Send + 'j) -> Job<'j> {
    Box::new(move || *result = Some(Asked::during(work)))
}

fn result_of<T: Send>(work: impl FnOnce() -> T + Send, run: fn(Job)) -> T {
    let mut result = None;
    run(job(&mut result, work));
    finished(result)
}

fn finished<T>(outcome: Outcome<T>) -> T {
    let (result, asked) = outcome.expect("a job runs to its end, or its panic is passed on");
    asked.record();
    result
}

/// Runs `work` on a stack that is deep enough, or on the current stack if no thread can be started.
pub fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    result_of(work, run_on_deep_stack)
}

fn run_on_deep_stack(job: Job) {
    if OWNER.get() != Owner::Caller {
        return job();
    }
    let mut waiting = Some(job);
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_SIZE);
        let running = builder.spawn_scoped(scope, || {
            OWNER.set(Owner::LibraryCall);
            waiting.take().map(|job| job())
        });
        if let Ok(Err(panic)) = running.map(ScopedJoinHandle::join) {
            panic::resume_unwind(panic);
        }
    });
    if let Some(job) = waiting {
        job();
    }
}

/// Runs `work` in a pool, where [`map`] and [`join`] use all cores.
pub fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    result_of(work, run_in_pool)
}

fn run_in_pool(job: Job) {
    let pool = rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_SIZE)
        .start_handler(|_| OWNER.set(Owner::Pool));
    match pool.build() {
        Ok(pool) => pool.install(job),
        Err(_) => run_on_deep_stack(job),
    }
}

/// Runs `work` on this thread alone, even in a pool.
pub fn serially<T>(work: impl FnOnce() -> T) -> T {
    let owner = OWNER.get();
    if owner == Owner::Pool {
        OWNER.set(Owner::LibraryCall);
    }
    let result = work();
    OWNER.set(owner);
    result
}

/// Runs `work` on each item, and returns the results in the order of `items`.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R> {
    let (items, work) = (Vec::from_iter(items), &work);
    let mut results = Vec::new();
    results.resize_with(items.len(), || None);
    let mut jobs = Vec::with_capacity(items.len());
    for (item, result) in items.into_iter().zip(&mut results) {
        jobs.push(job(result, move || work(item)));
    }
    run_all(jobs);
    results.into_iter().map(finished).collect()
}

/// Works like [`map`], and joins the results into one list.
pub fn flat_map<T: Send, R: IntoIterator + Send>(
    items: impl IntoIterator<Item = T>,
    work: impl Fn(T) -> R + Send + Sync,
) -> Vec<R::Item> {
    map(items, work).into_iter().flatten().collect()
}

/// Runs `a` and `b`, in parallel if there is a pool.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut first, mut second) = (None, None);
    run_all(vec![job(&mut first, a), job(&mut second, b)]);
    (finished(first), finished(second))
}

fn run_all(jobs: Vec<Job>) {
    match OWNER.get() {
        Owner::Pool => jobs.into_par_iter().for_each(|job| job()),
        _ => jobs.into_iter().for_each(|job| job()),
    }
}
