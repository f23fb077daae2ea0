//! The block of memory that the tables live in.

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::MmapMut;

/// Zeroed words that all threads share. The system provides each page when it is first touched.
pub struct Memory(MmapMut);

impl Memory {
    pub fn new(mebibytes: usize) -> io::Result<Memory> {
        let map = MmapMut::map_anon(mebibytes.checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Tables are read at random, so small pages would miss the TLB on nearly every probe.
        #[cfg(target_os = "linux")]
        if let Err(error) = map.advise(memmap2::Advice::HugePage) {
            log::debug!("no huge pages: {error}");
        }
        Ok(Memory(map))
    }

    /// Linux grants more than it has, and kills the process that then uses it. So its figures count too.
    pub fn can_be_had(mebibytes: usize) -> bool {
        let spare = spare_bytes(|path| std::fs::read_to_string(path).unwrap_or_default());
        Memory::new(mebibytes).is_ok() && (mebibytes as u64) << 20 <= spare
    }

    /// Zeroes every word, which also brings in every page.
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    pub fn words(&mut self) -> &[AtomicU64] {
        // SAFETY: the mapping is page-aligned, initialised, and at least this many words long. Any bits are
        // a valid `AtomicU64`. The pointer comes from a unique borrow that lasts as long as the slice, so
        // nothing else reads or writes the bytes meanwhile.
        unsafe {
            std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), self.0.len() / size_of::<AtomicU64>())
        }
    }
}

/// What is free or already ours, within the limit of any container. Where `read` finds nothing, there is no limit.
fn spare_bytes(read: impl Fn(&str) -> String) -> u64 {
    let figures = read("/proc/meminfo") + &read("/proc/self/status");
    let kibibytes = |key: &str| figures.split_once(key)?.1.split_whitespace().next()?.parse::<u64>().ok();
    let free = ["MemAvailable:", "SwapFree:", "RssAnon:"].into_iter().map(kibibytes).sum::<Option<u64>>();
    let container = read("/sys/fs/cgroup/memory.max").trim().parse().ok();
    free.map(|free| free << 10).into_iter().chain(container).min().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn what_is_spare_is_what_is_free_or_ours_within_the_container() {
        let spare = |container: &str| {
            spare_bytes(|path| match path {
                "/proc/meminfo" => "MemTotal: 99 kB\nMemAvailable:  5 kB\nSwapFree: 2 kB\n".into(),
                "/proc/self/status" => "RssAnon:\t1 kB\n".into(),
                _ => container.into(),
            })
        };
        assert_eq!([spare("max\n"), spare("4096\n"), spare_bytes(|_| String::new())], [8192, 4096, u64::MAX]);
    }

    #[test]
    fn the_words_are_the_bytes_that_a_safe_cast_sees() {
        let mut memory = Memory::new(1).unwrap();
        memory.words().iter().zip(1..).for_each(|(word, value)| word.store(value, Relaxed));
        assert!(bytemuck::cast_slice::<u8, u64>(&memory.0).iter().copied().eq(1..=1 << 17));
        memory.clear();
        assert!(memory.words().iter().all(|word| word.load(Relaxed) == 0));
    }
}
