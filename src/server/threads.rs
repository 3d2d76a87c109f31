//! Starts the server's threads, and says no when there is no room for another.

use std::io;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread::{Builder, JoinHandle};

/// Only the pages that a thread touches take memory, but all of them take address space.
const STACK_BYTES: usize = 512 * 1024;

static RUNNING: AtomicUsize = AtomicUsize::new(0);

/// A thread costs four memory mappings, and a Rust program that runs out of those aborts
/// instead of returning an error. So on Linux we stop a little short.
static MOST: LazyLock<usize> = LazyLock::new(|| {
    let limit = std::fs::read_to_string("/proc/sys/vm/max_map_count").unwrap_or_default();
    limit.trim().parse().map_or(usize::MAX, |mappings: usize| mappings / 4 * 9 / 10)
});

struct Counted;

impl Drop for Counted {
    fn drop(&mut self) {
        RUNNING.fetch_sub(1, Relaxed);
    }
}

pub fn spawn(name: String, work: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    let (already_running, counted) = (RUNNING.fetch_add(1, Relaxed), Counted);
    if already_running >= *MOST {
        return Err(io::Error::other("vm.max_map_count allows no more threads"));
    }
    Builder::new().name(name).stack_size(STACK_BYTES).spawn(move || {
        let _counted = counted;
        work();
    })
}
