//! Trained pattern tables. After its [scope](crate::eval::weights), a file of format 1 has:
//!
//! ```text
//! 1 + n × 2 bytes    the window shapes
//! 2 + n × 6 bytes    the windows that have tables: length and two margins, for files and for ranks
//! 80 × 2 bytes       the gain of each stage
//! the rest           one signed byte a weight
//! ```

use std::borrow::Cow;

use super::spec::{PatternSpec, STAGES, weight_count};
use super::window::{Span, Window};
use crate::eval::file::{Fields, FileError, NONSENSE};
use crate::eval::scope::Scope;

#[derive(PartialEq)]
pub struct PatternWeights {
    pub spec: PatternSpec,
    pub windows: Vec<Window>,
    /// What a stage's sums are multiplied by to give hundredths, in 256ths.
    pub gains: [i16; STAGES],
    pub values: Cow<'static, [i8]>,
}

impl PatternWeights {
    pub fn parse<'a>(
        scope: Scope,
        mut fields: Fields<'a>,
        keep: impl FnOnce(&'a [i8]) -> Cow<'static, [i8]>,
    ) -> Result<PatternWeights, FileError> {
        let span = |fields: &mut Fields| fields.take().map(|[length, a, b]| Span { length, margins: [a, b] });
        let shapes: Vec<_> = (0..fields.take::<1>()?[0]).map(|_| fields.size()).collect::<Result<_, _>>()?;
        let windows: Vec<_> = (0..u16::from_le_bytes(fields.take()?))
            .map(|_| Ok(Window([span(&mut fields)?, span(&mut fields)?])))
            .collect::<Result<_, FileError>>()?;
        let gains = fields.numbers(i16::from_le_bytes)?;
        let mut areas =
            shapes.iter().map(|shape| shape.area()).chain(windows.iter().map(|w| w.squares() as usize));
        let sane = (1..=PatternSpec::MAX_SHAPES).contains(&shapes.len())
            && areas.all(|area| area <= PatternSpec::MAX_WINDOW);
        if !sane || fields.0.len() != weight_count(&windows) {
            return Err(NONSENSE);
        }
        let spec = PatternSpec { scope, shapes };
        Ok(PatternWeights { spec, windows, gains, values: keep(bytemuck::cast_slice(fields.0)) })
    }

    #[cfg(feature = "train")]
    pub fn write(&self, body: &mut Vec<u8>) {
        body.push(self.spec.shapes.len() as u8);
        body.extend(self.spec.shapes.iter().flat_map(|shape| [shape.width(), shape.height()]));
        body.extend((self.windows.len() as u16).to_le_bytes());
        body.extend(
            self.windows.iter().flat_map(|w| w.0).flat_map(|s| [s.length, s.margins[0], s.margins[1]]),
        );
        body.extend(self.gains.iter().flat_map(|gain| gain.to_le_bytes()));
        body.extend(bytemuck::cast_slice::<i8, u8>(&self.values));
    }
}
