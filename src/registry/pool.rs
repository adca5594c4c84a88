//! The threads that all work runs on.

/// Walks recurse once a level, and the limits on depth keep that within this size.
const STACK_SIZE: usize = 256 << 20;

/// Runs `work` on all cores, or as it is where no such threads can be had.
pub(crate) fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    match rayon::ThreadPoolBuilder::new()
        .stack_size(STACK_SIZE)
        .build()
    {
        Ok(pool) => pool.install(work),
        Err(_) => work(),
    }
}
