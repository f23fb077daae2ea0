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
    pub fn is_available(mebibytes: usize) -> bool {
        Memory::new(mebibytes).is_ok() && (mebibytes as u64) << 20 <= spare_bytes()
    }

    /// Zeroes every word, which also brings in every page.
    pub fn clear(&mut self) {
        self.0.fill(0);
    }

    /// The first words, up to `most` of them.
    pub fn words(&mut self, most: usize) -> &[AtomicU64] {
        let count = most.min(self.0.len() / size_of::<AtomicU64>());
        // SAFETY: the mapping is page-aligned, initialised, and at least this many words long. Any bits are
        // a valid `AtomicU64`. The pointer comes from a unique borrow that lasts as long as the slice, so
        // nothing else reads or writes the bytes meanwhile.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), count) }
    }
}

/// What is free or already ours, within the limit of any container.
#[cfg(target_os = "linux")]
fn spare_bytes() -> u64 {
    use procfs::{Current, Meminfo, process::Process};
    let free = || {
        let (system, ours) = (Meminfo::current().ok()?, Process::myself().ok()?.status().ok()?);
        Some(system.mem_available? + system.swap_free + (ours.rssanon? << 10))
    };
    let groups =
        Process::myself().and_then(|process| process.cgroups()).map_or(Vec::new(), |groups| groups.0);
    within_cgroups(free(), &groups, "/sys/fs/cgroup".as_ref())
}

#[cfg(not(target_os = "linux"))]
fn spare_bytes() -> u64 {
    u64::MAX
}

/// The limit of every group above ours binds too. Version 2 has the hierarchy 0.
#[cfg(target_os = "linux")]
fn within_cgroups(free: Option<u64>, groups: &[procfs::ProcessCGroup], root: &std::path::Path) -> u64 {
    let ours = groups.iter().filter(|group| group.hierarchy == 0 || group.controllers == ["memory"]);
    let files = ours.flat_map(|group| {
        let (mount, file) =
            if group.hierarchy == 0 { ("", "memory.max") } else { ("memory", "memory.limit_in_bytes") };
        let folders = std::path::Path::new(group.pathname.trim_start_matches('/')).ancestors();
        folders.map(move |folder| root.join(mount).join(folder).join(file))
    });
    let limits = files.filter_map(|file| std::fs::read_to_string(file).ok()?.trim().parse().ok());
    limits.chain(free).min().unwrap_or(u64::MAX)
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;

    #[cfg(target_os = "linux")]
    #[test]
    fn what_is_spare_is_what_is_free_or_ours_within_the_container() {
        let spare = |free, group: &str, file: &str, limit: &str| {
            let root = tempfile::tempdir().unwrap();
            std::fs::create_dir_all(root.path().join(file).parent().unwrap()).unwrap();
            std::fs::write(root.path().join(file), limit).unwrap();
            let groups: procfs::ProcessCGroups = procfs::FromRead::from_read(group.as_bytes()).unwrap();
            within_cgroups(free, &groups.0, root.path())
        };
        let at_root = |free, limit| spare(free, "0::/", "memory.max", limit);
        assert_eq!(
            [at_root(Some(8192), "max\n"), at_root(Some(8192), "4096\n"), at_root(None, "")],
            [8192, 4096, u64::MAX]
        );
        for (group, file, wanted) in [
            ("0::/a/b", "a/b/memory.max", 4096),
            ("0::/a/b", "a/memory.max", 4096),
            ("0::/a/b", "a/c/memory.max", 8192),
            ("4:memory:/a/b", "memory/a/memory.limit_in_bytes", 4096),
            ("4:memory:/docker/a", "memory/memory.limit_in_bytes", 4096),
            ("3:cpu:/a", "memory/a/memory.limit_in_bytes", 8192),
        ] {
            assert_eq!(spare(Some(8192), group, file, "4096\n"), wanted, "{group} {file}");
        }
        assert!(spare_bytes() < u64::MAX);
    }

    #[test]
    fn the_words_are_the_bytes_that_a_safe_cast_sees() {
        let mut memory = Memory::new(1).unwrap();
        memory.words(usize::MAX).iter().zip(1..).for_each(|(word, value)| word.store(value, Relaxed));
        assert!(bytemuck::cast_slice::<u8, u64>(&memory.0).iter().copied().eq(1..=1 << 17));
        memory.clear();
        assert!(memory.words(usize::MAX).iter().all(|word| word.load(Relaxed) == 0));
    }
}
