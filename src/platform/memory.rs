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
    let free = Meminfo::current().ok().and_then(|system| Some(system.mem_available? + system.swap_free));
    let ours = Process::myself().and_then(|process| process.status()).ok().and_then(|status| status.rssanon);
    let groups =
        Process::myself().and_then(|process| process.cgroups()).map_or(Vec::new(), |groups| groups.0);
    within_cgroups(free, &groups, "/sys/fs/cgroup".as_ref()).saturating_add(ours.unwrap_or(0) << 10)
}

#[cfg(not(target_os = "linux"))]
fn spare_bytes() -> u64 {
    u64::MAX
}

/// The limit of every group above ours binds too. Version 2 has the hierarchy 0.
#[cfg(target_os = "linux")]
fn within_cgroups(free: Option<u64>, groups: &[procfs::ProcessCGroup], root: &std::path::Path) -> u64 {
    let ours = groups.iter().filter(|group| group.hierarchy == 0 || group.controllers == ["memory"]);
    let spares = ours.flat_map(|group| {
        let mount = root.join(if group.hierarchy == 0 { "" } else { "memory" });
        let folders = std::path::Path::new(group.pathname.trim_start_matches('/')).ancestors();
        folders.filter_map(move |folder| spare_in_cgroup(&mount.join(folder)))
    });
    spares.chain(free).min().unwrap_or(u64::MAX)
}

/// A group's limit, less what it uses. Cached files give way, so they do not count. The last name of each list is
/// that of version 1.
#[cfg(target_os = "linux")]
fn spare_in_cgroup(folder: &std::path::Path) -> Option<u64> {
    let read = |name| std::fs::read_to_string(folder.join("memory").with_extension(name)).unwrap_or_default();
    let number = |name| read(name).trim().parse::<u64>().ok();
    let limit = ["max", "high", "limit_in_bytes"].into_iter().filter_map(number).min()?;
    let (used, stat) = (["current", "usage_in_bytes"].into_iter().find_map(number), read("stat"));
    let counter =
        |name: &str| stat.lines().find_map(|line| line.strip_prefix(name)?.trim().parse::<u64>().ok());
    let cached =
        ["active_file", "inactive_file"].map(|name| counter(&format!("total_{name}")).or(counter(name)));
    Some(limit.saturating_sub(used.unwrap_or(0).saturating_sub(cached.into_iter().flatten().sum())))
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

    #[cfg(target_os = "linux")]
    #[test]
    fn what_a_container_uses_is_not_spare_unless_it_is_cached_files() {
        for files in [
            &[("max", "256"), ("current", "230"), ("stat", "anon 200\nactive_file 10\ninactive_file 20")][..],
            &[("max", "max"), ("high", "256"), ("current", "200")],
            &[
                ("limit_in_bytes", "256"),
                ("usage_in_bytes", "230"),
                ("stat", "active_file 1\ntotal_active_file 30"),
            ],
        ] {
            let group = tempfile::tempdir().unwrap();
            for (name, text) in files {
                std::fs::write(group.path().join(format!("memory.{name}")), text).unwrap();
            }
            assert_eq!(spare_in_cgroup(group.path()), Some(56), "{files:?}");
        }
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
