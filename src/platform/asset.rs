//! Weights and books. A program holds them all, and a browser downloads each when it is first needed.

/// Enough for the header that says which boards a file serves.
const HEAD: usize = 32;

pub struct Asset {
    /// The file's first bytes, which are always at hand.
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

    pub fn bytes(&self) -> &[u8] {
        let (name, length, bytes) = &self.download;
        let bytes = bytes.get_or_init(|| super::web::load(name, *length));
        assert!(bytes.starts_with(&self.head), "{name} is not the file that this engine was built with");
        bytes
    }
}
