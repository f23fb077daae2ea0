//! The state of a training run on disk.
//!
//! After the [frame](crate::eval::file), a file has the run's settings as a line of text, the counts of
//! positions and rounds in 8 bytes each, and then the gains and the learner's cells as 4-byte floats.

use std::path::Path;

use super::Training;
use super::learner::Learner;
use crate::eval::file::{Fields, FileError, Format};
use crate::eval::spec::Goal;
use crate::notation::excerpt;

const FORMAT: Format = Format { magic: b"KONANETR", version: 1, name: "training checkpoint" };

/// What must be the same for a run to go on. The number of positions may grow.
fn settings(training: &Training) -> String {
    let Training { goal, boards: [least, most], windows, seed, .. } = training;
    let windows: Vec<_> = windows.iter().map(ToString::to_string).collect();
    let goal = if *goal == Goal::Play { "play" } else { "proof" };
    format!("{goal}, {least} to {most}, windows {}, seed {seed}\n", windows.join(","))
}

pub fn save(path: &Path, training: &Training, learner: &Learner) -> Result<(), FileError> {
    let mut body = settings(training).into_bytes();
    body.extend([learner.positions, learner.rounds].iter().flat_map(|count| count.to_le_bytes()));
    body.extend(
        learner.gains.iter().chain(learner.cells.as_flattened()).flat_map(|number| number.to_le_bytes()),
    );
    Ok(FORMAT.save(path, &body)?)
}

pub fn load(path: &Path, training: &Training, learner: &mut Learner) -> Result<(), FileError> {
    let body = FORMAT.load(path)?;
    let Some(mut fields) = body.strip_prefix(settings(training).as_bytes()).map(Fields) else {
        let line = body.split(|&byte| byte == b'\n').next().unwrap_or_default();
        return Err(FileError::Mismatch(format!(
            "other settings: {}",
            excerpt(&String::from_utf8_lossy(line))
        )));
    };
    (learner.positions, learner.rounds) =
        (u64::from_le_bytes(fields.take()?), u64::from_le_bytes(fields.take()?));
    for number in learner.gains.iter_mut().chain(learner.cells.as_flattened_mut()) {
        *number = f32::from_le_bytes(fields.take()?);
    }
    Ok(())
}
