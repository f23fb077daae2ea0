//! Keeps freed memory from piling up.
//!
//! Once glibc has freed one large block, it keeps up to twice that much for each thread that there ever was. On
//! large boards that passed 100 MiB. A fixed threshold makes it give large blocks back at once.

/// The environment variable `MALLOC_MMAP_THRESHOLD_` does the same, and prevails.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn return_large_blocks() {
    if std::env::var_os("MALLOC_MMAP_THRESHOLD_").is_none() {
        // SAFETY: `mallopt` takes two integers, and only changes where later blocks come from. It is called
        // before any other thread starts.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) };
    }
}

/// Other allocators have no such threshold.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn return_large_blocks() {}
