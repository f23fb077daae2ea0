//! The state of a training run on disk.
//!
//! After the [frame](crate::eval::file), a file has the run's settings as a line of text, the counts of
//! positions and rounds in 8 bytes each, and then the learner's numbers as 4-byte floats.

use std::path::Path;

use super::learner::Learner;
use super::{Teaching, Training};
use crate::eval::file::{Fields, FileError, Format};
use crate::eval::scope::{Goal, Scope};
use crate::notation::excerpt;

const FORMAT: Format = Format { magic: b"KONANETR", version: 1, name: "training checkpoint" };

/// How far a run has come.
pub struct Checkpoint {
    /// What must be the same for the run to go on. The number of positions may grow.
    settings: String,
    pub positions: u64,
    pub rounds: u64,
    pub learner: Box<dyn Learner>,
}

impl Checkpoint {
    /// The start of a run.
    pub fn new(training: &Training, mut learner: Box<dyn Learner>) -> Checkpoint {
        let Training { scope: Scope { goal, boards: [least, most] }, design, teaching, seed, .. } = training;
        let goal = if *goal == Goal::Play { "play" } else { "proof" };
        let mut settings = format!("{goal}, {least} to {most}, {design}, seed {seed}");
        if *teaching != Teaching::default() {
            let Teaching { depth, proof_nodes, spare_moves } = teaching;
            settings +=
                &format!(", depth {depth}, solve {proof_nodes}, spare moves {}", spare_moves.unwrap_or(0.0));
        }
        if let Some(start) = &training.start {
            learner.start_from(start);
            settings += &format!(", from {:08x}", crc32fast::hash(&bytes_of(&mut *learner)));
        }
        Checkpoint { settings: settings + "\n", positions: 0, rounds: 0, learner }
    }

    pub fn save(&mut self, path: &Path) -> Result<(), FileError> {
        let counts = [self.positions, self.rounds].map(u64::to_le_bytes);
        let body = [self.settings.as_bytes(), counts.as_flattened(), &bytes_of(&mut *self.learner)].concat();
        Ok(FORMAT.save(path, &body)?)
    }

    pub fn load(&mut self, path: &Path) -> Result<(), FileError> {
        let (_, body) = FORMAT.load(path)?;
        let Some(mut fields) = body.strip_prefix(self.settings.as_bytes()).map(Fields) else {
            let line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
            return Err(FileError::Mismatch(format!(
                "other settings: {}",
                excerpt(&String::from_utf8_lossy(line))
            )));
        };
        [self.positions, self.rounds] = fields.numbers(u64::from_le_bytes)?;
        for number in self.learner.numbers().into_iter().flatten() {
            *number = f32::from_le_bytes(fields.take()?);
        }
        Ok(())
    }
}

fn bytes_of(learner: &mut dyn Learner) -> Vec<u8> {
    learner.numbers().into_iter().flatten().flat_map(|number| number.to_le_bytes()).collect()
}
