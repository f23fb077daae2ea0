//! The file of a proof's finished parts. It only grows, a whole line at a time, so a kill loses none.

use std::fs::{File, OpenOptions};
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use anyhow::{Context, bail, ensure};

use crate::cli::input;
use crate::files::{self, SIZE_LIMIT};
use crate::solve::Fact;

const HEADER: &str = "# konane solve checkpoint\n";

pub struct Checkpoint {
    file: File,
    name: String,
}

impl Checkpoint {
    /// Adds the results that the file already has to `known`. A file with anything else in it is refused
    /// and left as it is.
    pub fn open(path: &Path, known: &mut Vec<Fact>) -> anyhow::Result<Checkpoint> {
        let name = input::name(path);
        let file = resume(path, known).with_context(|| format!("cannot use the checkpoint {name}"))?;
        Ok(Checkpoint { file, name })
    }

    pub fn add(&self, fact: &Fact) -> anyhow::Result<()> {
        (&self.file)
            .write_all(format!("{fact}\n").as_bytes())
            .with_context(|| format!("cannot write {}", self.name))
    }
}

fn resume(path: &Path, known: &mut Vec<Fact>) -> anyhow::Result<File> {
    let mut file = OpenOptions::new().read(true).append(true).create(true).open(path)?;
    let mut bytes = Vec::new();
    match files::open(path) {
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            bail!("it is larger than {}", SIZE_LIMIT.name)
        }
        opened => opened?.read_to_end(&mut bytes)?,
    };

    // A power cut or a full disk can leave a part of our own last line. Only a whole one ends in a digit.
    let last_line = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
    let may_be_torn = bytes.starts_with(HEADER.as_bytes()) && !bytes.last().is_some_and(u8::is_ascii_digit);
    let torn = may_be_torn && super::read_facts(&bytes[last_line..]).is_err();
    bytes.truncate(if torn { last_line } else { bytes.len() });
    known.extend(super::read_facts(&bytes[..])?);
    ensure!(!bytes.contains(&0), "it is not UTF-8 text: give it to --known, and name a new checkpoint");
    if torn {
        OpenOptions::new().write(true).open(path)?.set_len(last_line as u64)?;
    }
    match bytes.last() {
        None => file.write_all(HEADER.as_bytes())?,
        Some(b'\n') => {}
        Some(_) => file.write_all(b"\n")?,
    }
    Ok(file)
}
