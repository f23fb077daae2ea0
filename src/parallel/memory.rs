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

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[test]
    fn the_words_are_the_bytes_that_a_safe_cast_sees() {
        let mut memory = Memory::new(1).unwrap();
        memory.words().iter().zip(1..).for_each(|(word, value)| word.store(value, Relaxed));
        assert!(bytemuck::cast_slice::<u8, u64>(&memory.0).iter().copied().eq(1..=1 << 17));
        memory.clear();
        assert!(memory.words().iter().all(|word| word.load(Relaxed) == 0));
    }
}
