//! Sets of weights, their file format, and the ones that are built in.
//!
//! After the [frame](super::file), a file has:
//!
//! ```text
//! 1 byte             the goal: 0 play, 1 proof
//! 2 × 2 bytes        the smallest and the largest board
//! 1 + n × 2 bytes    the window shapes
//! 2 + n × 6 bytes    the windows that have tables: length and two margins, for files and for ranks
//! 80 × 2 bytes       the gain of each stage
//! the rest           one signed byte a weight
//! ```

use std::borrow::Cow;
use std::fmt::{self, Debug, Formatter};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::{Fields, FileError, Format};
use super::spec::{Goal, PatternSpec, STAGES, weight_count};
use super::window::{Span, Window};
use crate::platform::{Asset, asset};
use crate::rules::Size;

const FORMAT: Format = Format { magic: b"KONANEWT", version: 1, name: "weights file" };
const NONSENSE: FileError = FileError::Damaged("its header makes no sense");

/// The first that serves a board and a goal is used.
pub(super) static BUILT_IN: [Asset; 8] = [
    asset!("eval/weights", "play-8x8.weights"),
    asset!("eval/weights", "play-large.weights"),
    asset!("eval/weights", "play-narrow.weights"),
    asset!("eval/weights", "proof-6x6.weights"),
    asset!("eval/weights", "proof-8x8.weights"),
    asset!("eval/weights", "proof-medium.weights"),
    asset!("eval/weights", "proof-large.weights"),
    asset!("eval/weights", "proof-narrow.weights"),
];

/// A trained evaluation.
#[derive(PartialEq)]
pub struct Weights {
    pub(crate) spec: PatternSpec,
    pub(crate) windows: Vec<Window>,
    /// What a stage's sums are multiplied by to give hundredths, in 256ths.
    pub(crate) gains: [i16; STAGES],
    pub(crate) values: Cow<'static, [i8]>,
}

impl Debug for Weights {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "Weights({:?})", self.spec)
    }
}

impl Weights {
    /// Reads a file that [`Weights::save`] wrote, and checks its version and checksum.
    pub fn load(path: &Path) -> Result<Weights, FileError> {
        let weights = Weights::parse(&FORMAT.load(path)?, |values| Cow::Owned(values.to_vec()))?;
        let whole = weights.windows == weights.spec.windows();
        whole.then_some(weights).ok_or(FileError::Damaged("its tables do not fit its boards"))
    }

    fn parse<'a>(
        body: &'a [u8],
        keep: impl FnOnce(&'a [i8]) -> Cow<'static, [i8]>,
    ) -> Result<Weights, FileError> {
        let mut fields = Fields(body);
        let span = |fields: &mut Fields| fields.take().map(|[length, a, b]| Span { length, margins: [a, b] });
        let scope = Weights::scope(&mut fields)?;
        let shapes: Vec<_> =
            (0..fields.take::<1>()?[0]).map(|_| size(&mut fields)).collect::<Result<_, _>>()?;
        let windows: Vec<_> = (0..u16::from_le_bytes(fields.take()?))
            .map(|_| Ok(Window([span(&mut fields)?, span(&mut fields)?])))
            .collect::<Result<_, FileError>>()?;
        let mut gains = [0; STAGES];
        for gain in &mut gains {
            *gain = i16::from_le_bytes(fields.take()?);
        }
        let mut areas =
            shapes.iter().map(|shape| shape.area()).chain(windows.iter().map(|w| w.squares() as usize));
        let sane =
            shapes.len() <= PatternSpec::MAX_SHAPES && areas.all(|area| area <= PatternSpec::MAX_WINDOW);
        if !sane || fields.0.len() != weight_count(&windows) {
            return Err(NONSENSE);
        }
        let spec = PatternSpec { shapes, ..scope };
        Ok(Weights { spec, windows, gains, values: keep(bytemuck::cast_slice(fields.0)) })
    }

    /// The goal and the boards, with no shapes yet.
    fn scope(fields: &mut Fields) -> Result<PatternSpec, FileError> {
        let goal = *[Goal::Play, Goal::Proof].get(usize::from(fields.take::<1>()?[0])).ok_or(NONSENSE)?;
        Ok(PatternSpec { goal, boards: [size(fields)?, size(fields)?], shapes: Vec::new() })
    }

    /// The weights for a board: `own` if it serves the board and the goal, or else the built-in ones.
    pub(crate) fn choose(own: Option<&Arc<Weights>>, size: Size, goal: Goal) -> Arc<Weights> {
        static PARSED: [OnceLock<Arc<Weights>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
        if let Some(own) = own.filter(|own| own.spec.goal == goal && own.spec.serves(size)) {
            return Arc::clone(own);
        }
        let suits = |file: &Asset| {
            let spec = Weights::scope(&mut Fields(&file.head[Format::HEADER..]));
            spec.is_ok_and(|spec| spec.goal == goal && spec.serves(size))
        };
        let index = BUILT_IN.iter().position(suits).expect("the built-in weights serve every board");
        // Only the header is read, and the tables stay where they are.
        let parse = || Weights::parse(&BUILT_IN[index].bytes()[Format::HEADER..], Cow::Borrowed);
        Arc::clone(PARSED[index].get_or_init(|| Arc::new(parse().expect("a test loads each of them"))))
    }
}

fn size(fields: &mut Fields) -> Result<Size, FileError> {
    fields.take().and_then(|[width, height]| Size::new(width.into(), height.into()).or(Err(NONSENSE)))
}

#[cfg(feature = "cli")]
impl Weights {
    /// Writes a file in one step, so that a crash leaves any old one whole.
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let PatternSpec { goal, boards, shapes } = &self.spec;
        let sides = |size: &Size| [size.width(), size.height()];
        let mut body = vec![*goal as u8];
        body.extend(boards.iter().flat_map(sides));
        body.push(shapes.len() as u8);
        body.extend(shapes.iter().flat_map(sides));
        body.extend((self.windows.len() as u16).to_le_bytes());
        body.extend(
            self.windows.iter().flat_map(|w| w.0).flat_map(|s| [s.length, s.margins[0], s.margins[1]]),
        );
        body.extend(self.gains.iter().flat_map(|gain| gain.to_le_bytes()));
        body.extend(bytemuck::cast_slice::<i8, u8>(&self.values));
        FORMAT.save(path, &body)
    }
}
