//! The state of a training run on disk.
//!
//! After the [frame](crate::eval::file), a file has the run's settings as a line of text, the counts of
//! positions and rounds in 8 bytes each, and then the learner's numbers as 4-byte floats.

use std::path::Path;

use anyhow::bail;

use super::learner::Learner;
use crate::eval::file::{Fields, Format};
use crate::files::Replacement;
use crate::notation::excerpt;

const FORMAT: Format = Format { magic: b"KONANETR", version: 1, name: "training checkpoint" };

/// How far a run has come.
pub struct Checkpoint {
    file: Replacement,
    /// What must be the same for the run to go on. The number of positions may grow.
    settings: String,
    pub positions: u64,
    pub rounds: u64,
    pub learner: Box<dyn Learner>,
}

impl Checkpoint {
    /// Goes on from the file if it has contents, and else from `learner` as it is.
    pub fn open(path: &Path, settings: String, mut learner: Box<dyn Learner>) -> anyhow::Result<Checkpoint> {
        let (mut positions, mut rounds) = (0, 0);
        let file = Replacement::claim(path.into(), |_| {
            let (_, body) = FORMAT.load(path)?;
            let Some(rest) = body.strip_prefix(settings.as_bytes()) else {
                let line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
                bail!("it was made for other settings: {}", excerpt(&String::from_utf8_lossy(line)));
            };
            let mut fields = Fields::new(rest.to_vec());
            [positions, rounds] = fields.numbers(u64::from_le_bytes)?;
            for number in learner.numbers().into_iter().flatten() {
                *number = f32::from_le_bytes(fields.take()?);
            }
            Ok(())
        })?;
        Ok(Checkpoint { file, settings, positions, rounds, learner })
    }

    pub fn save(&mut self) -> anyhow::Result<()> {
        let counts = [self.positions, self.rounds].map(u64::to_le_bytes);
        let body = [self.settings.as_bytes(), counts.as_flattened(), &bytes_of(&mut *self.learner)].concat();
        self.file.save_or_keep(|file| file.write_all(&FORMAT.framed(&body)?))
    }
}

pub fn bytes_of(learner: &mut dyn Learner) -> Vec<u8> {
    learner.numbers().into_iter().flatten().flat_map(|number| number.to_le_bytes()).collect()
}
