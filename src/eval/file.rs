//! The frame of weights files and training checkpoints.
//!
//! ```text
//! 8 bytes   what the file is
//! 4 bytes   the version of its format, little-endian like every number in it
//! 4 bytes   the CRC-32 of the rest
//! ```

use std::io::{self, Read};
use std::path::Path;

use crate::files::{self, SIZE_LIMIT};
use crate::rules::Size;

/// Why a file of weights or a checkpoint cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    /// It could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is some other kind of file. Holds the kind that was wanted.
    #[error("it is not a {0}")]
    WrongKind(&'static str),
    /// A later release wrote it. Holds its version.
    #[error("it has format version {0}, which needs a newer konane")]
    Newer(u32),
    /// It is larger than any such file.
    #[error("it is larger than the limit of {}", SIZE_LIMIT.name)]
    TooLarge,
    /// It was cut short or changed. Holds the sign of that.
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    /// It belongs to another run. Holds what differs.
    #[cfg(feature = "train")]
    #[error("it was made for {0}")]
    Mismatch(String),
}

pub const NONSENSE: FileError = FileError::Damaged("its header makes no sense");

#[derive(Clone, Copy)]
pub struct Format {
    pub magic: &'static [u8; 8],
    pub version: u32,
    pub name: &'static str,
}

impl Format {
    pub const HEADER: usize = 16;

    pub fn header(&self, body: &[u8]) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes(), &crc32fast::hash(body).to_le_bytes()].concat()
    }

    /// The version and the body of a file of this version or an earlier one. Another kind of file is refused after
    /// its first bytes, however large it is.
    pub fn load(&self, path: &Path) -> Result<(u32, Vec<u8>), FileError> {
        let (mut file, mut header, mut body) = (files::open_any_size(path)?, Vec::new(), Vec::new());
        Read::take(&mut file, Self::HEADER as u64).read_to_end(&mut header)?;
        let version = self.version_in(&header)?;
        if SIZE_LIMIT.check(file.metadata()?.len()).is_err() {
            return Err(FileError::TooLarge);
        }
        file.read_to_end(&mut body)?;
        if (Format { version, ..*self }).header(&body) == header {
            Ok((version, body))
        } else {
            Err(FileError::Damaged("its checksum does not match"))
        }
    }

    pub fn version_in(&self, header: &[u8]) -> Result<u32, FileError> {
        let mut fields = Fields(header.strip_prefix(self.magic).ok_or(FileError::WrongKind(self.name))?);
        match u32::from_le_bytes(fields.take()?) {
            0 => Err(NONSENSE),
            version if version > self.version => Err(FileError::Newer(version)),
            version => Ok(version),
        }
    }
}

#[cfg(feature = "train")]
impl Format {
    /// Replaces the file in one step, so that a crash leaves the old one whole.
    pub fn save(&self, path: &Path, body: &[u8]) -> io::Result<()> {
        SIZE_LIMIT.check((Self::HEADER + body.len()) as u64)?;
        files::save_atomically(path, |file| {
            file.write_all(&self.header(body)).and_then(|()| file.write_all(body))
        })
    }
}

/// Reads a body from the front.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    pub fn take<const N: usize>(&mut self) -> Result<[u8; N], FileError> {
        let (field, rest) = self.0.split_first_chunk().ok_or(FileError::Damaged("it ends too soon"))?;
        self.0 = rest;
        Ok(*field)
    }

    pub fn numbers<T: Copy + Default, const BYTES: usize, const N: usize>(
        &mut self,
        from_bytes: fn([u8; BYTES]) -> T,
    ) -> Result<[T; N], FileError> {
        let mut numbers = [T::default(); N];
        for number in &mut numbers {
            *number = from_bytes(self.take()?);
        }
        Ok(numbers)
    }

    pub fn size(&mut self) -> Result<Size, FileError> {
        self.take().and_then(|[width, height]| Size::new(width.into(), height.into()).or(Err(NONSENSE)))
    }
}
