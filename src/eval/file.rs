//! The frame of weights files and training checkpoints.
//!
//! ```text
//! 8 bytes   what the file is
//! 4 bytes   the version of its format, little-endian like every number in it
//! 4 bytes   the CRC-32 of the rest
//! ```

use std::borrow::Cow;
use std::io::{self, Error, Read};
use std::path::Path;

use bytemuck::Pod;

use crate::files::{self, SIZE_LIMIT};
use crate::rules::Size;

pub const NONSENSE: &str = "its header makes no sense";

/// Refuses a file as cut short or changed, with the `sign` of that, unless it `is_sound`.
pub fn check(is_sound: bool, sign: &str) -> io::Result<()> {
    if is_sound { Ok(()) } else { Err(damaged(sign)) }
}

fn damaged(sign: &str) -> Error {
    Error::other(format!("it is damaged: {sign}"))
}

#[derive(Clone, Copy)]
pub struct Format {
    pub magic: &'static [u8; 8],
    pub version: u32,
    pub name: &'static str,
}

impl Format {
    pub const HEADER: usize = 16;

    fn header(&self, body: &[u8]) -> Vec<u8> {
        [&self.magic[..], &self.version.to_le_bytes(), &crc32fast::hash(body).to_le_bytes()].concat()
    }

    /// The version and the body of a file of this version or an earlier one. Another kind of file is refused after
    /// its first bytes, however large it is.
    pub fn load(&self, path: &Path) -> io::Result<(u32, Vec<u8>)> {
        let (mut file, mut header, mut body) = (files::open_any_size(path)?, Vec::new(), Vec::new());
        Read::take(&mut file, Self::HEADER as u64).read_to_end(&mut header)?;
        let version = self.version_in(&header)?;
        SIZE_LIMIT.check(file.metadata()?.len())?;
        file.read_to_end(&mut body)?;
        check(Format { version, ..*self }.header(&body) == header, "its checksum does not match")?;
        Ok((version, body))
    }

    pub fn version_in(&self, header: &[u8]) -> io::Result<u32> {
        let wrong_kind = || Error::other(format!("it is not a {}", self.name));
        let rest = header.strip_prefix(self.magic).ok_or_else(wrong_kind)?;
        match u32::from_le_bytes(Fields::new(rest.to_vec()).take()?) {
            0 => Err(damaged(NONSENSE)),
            version if version <= self.version => Ok(version),
            newer => Err(Error::other(format!("it has format version {newer}, which needs a newer konane"))),
        }
    }

    /// The contents of a file with this body.
    #[cfg(feature = "train")]
    pub fn framed(&self, body: &[u8]) -> io::Result<Vec<u8>> {
        SIZE_LIMIT.check((Self::HEADER + body.len()) as u64)?;
        Ok([&self.header(body), body].concat())
    }
}

/// Reads a body from the front.
pub struct Fields {
    body: Cow<'static, [u8]>,
    read: usize,
}

impl Fields {
    pub fn new(body: impl Into<Cow<'static, [u8]>>) -> Fields {
        Fields { body: body.into(), read: 0 }
    }

    pub fn take<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let field = *self.body[self.read..].first_chunk().ok_or_else(|| damaged("it ends too soon"))?;
        self.read += N;
        Ok(field)
    }

    pub fn numbers<T: Copy + Default, const BYTES: usize, const N: usize>(
        &mut self,
        from_bytes: fn([u8; BYTES]) -> T,
    ) -> io::Result<[T; N]> {
        let mut numbers = [T::default(); N];
        for number in &mut numbers {
            *number = from_bytes(self.take()?);
        }
        Ok(numbers)
    }

    /// The choice whose place is the next byte.
    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> io::Result<T> {
        let [place] = self.take()?;
        choices.get(usize::from(place)).copied().ok_or_else(|| damaged(NONSENSE))
    }

    pub fn size(&mut self) -> io::Result<Size> {
        let [width, height] = self.take()?;
        Size::new(width.into(), height.into()).map_err(|_| damaged(NONSENSE))
    }

    /// The rest, which must be `count` items. Built-in ones stay where they are, but a download may not be aligned.
    pub fn rest<T: Pod>(self, count: usize) -> io::Result<Cow<'static, [T]>> {
        check(self.body.len() - self.read == count * size_of::<T>(), NONSENSE)?;
        if let Cow::Borrowed(body) = self.body
            && let Ok(items) = bytemuck::try_cast_slice(&body[self.read..])
        {
            return Ok(Cow::Borrowed(items));
        }
        Ok(Cow::Owned(bytemuck::pod_collect_to_vec(&self.body[self.read..])))
    }
}
