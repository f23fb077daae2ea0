//! Weights and books. A program holds them all, and a browser downloads each when it is first needed.

/// Enough for the header that says which boards a file serves.
const HEAD: usize = 32;

pub struct Asset {
    /// The file's first bytes, which need no download.
    pub head: [u8; HEAD],
    #[cfg(not(target_family = "wasm"))]
    bytes: &'static [u8],
    #[cfg(target_family = "wasm")]
    download: (&'static str, usize, std::sync::OnceLock<Vec<u8>>),
}

/// The asset `$name` in the `$folder` of `src`. It must be the value of a `static`, or the bytes stay in the build.
macro_rules! asset {
    ($folder:literal, $name:literal) => {{
        /// Tables are read in place, a cache line at a time.
        #[repr(align(64))]
        struct Aligned<T: ?Sized>(T);

        const FILE: &Aligned<[u8]> =
            &Aligned(*include_bytes!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/", $folder, "/", $name)));
        $crate::platform::Asset::new($name, &FILE.0)
    }};
}
pub(crate) use asset;

#[cfg(not(target_family = "wasm"))]
impl Asset {
    pub const fn new(_name: &str, bytes: &'static [u8]) -> Asset {
        Asset { head: *bytes.first_chunk().unwrap(), bytes }
    }

    pub fn is_at_hand(&self) -> bool {
        true
    }

    pub fn bytes(&self) -> &[u8] {
        self.bytes
    }
}

#[cfg(target_family = "wasm")]
impl Asset {
    pub const fn new(name: &'static str, bytes: &[u8]) -> Asset {
        Asset {
            head: *bytes.first_chunk().unwrap(),
            download: (name, bytes.len(), std::sync::OnceLock::new()),
        }
    }

    /// Whether the host has downloaded it. If not, and the command is refused, the host does so and repeats it.
    pub fn is_at_hand(&self) -> bool {
        let (name, length, bytes) = &self.download;
        bytes.get().is_some() || super::web::load(name, *length).is_some_and(|file| bytes.set(file).is_ok())
    }

    pub fn bytes(&self) -> &[u8] {
        let (name, _, bytes) = &self.download;
        let bytes = bytes.get().expect("a search has named its files to get its resources");
        assert!(bytes.starts_with(&self.head), "{name} is not the file that this engine was built with");
        bytes
    }
}
