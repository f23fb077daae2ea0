//! Keeps freed memory from piling up.
//!
//! Once glibc has freed one large block, it keeps up to twice that much for each thread that there ever was. On
//! large boards that passed 100 MiB. A fixed threshold makes it give large blocks back at once.

/// `MALLOC_MMAP_THRESHOLD_` in the environment does the same, and prevails. Only glibc has such a threshold.
pub fn return_large_blocks() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if std::env::var_os("MALLOC_MMAP_THRESHOLD_").is_none() {
        // SAFETY: `mallopt` takes two integers, and only changes where later blocks come from. It is called
        // before any other thread starts.
        unsafe { libc::mallopt(libc::M_MMAP_THRESHOLD, 128 << 10) };
    }
}
