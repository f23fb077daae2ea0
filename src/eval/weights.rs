//! Sets of weights, their file format, and the ones that are built in.
//!
//! After the [frame](super::file), a file has its scope, and then [pattern tables](super::pattern) in format 1 or a
//! [network](super::network) in format 2.
//!
//! ```text
//! 1 byte             the goal: 0 play, 1 proof
//! 2 × 2 bytes        the smallest and the largest board
//! ```

use std::borrow::Cow;
use std::fmt::{self, Debug, Formatter};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::{Fields, FileError, Format, NONSENSE};
use super::margins::Margins;
use super::network::NetworkWeights;
use super::network::layers::Row;
use super::pattern::PatternWeights;
use super::scale::Scale;
use super::scope::{Goal, Scope};
use crate::platform::{Asset, asset};
use crate::rules::Size;

const PATTERNS: Format = Format { magic: b"KONANEWT", version: 1, name: "weights file" };
const NETWORK: Format = Format { version: 2, ..PATTERNS };

/// The first that serves a board and a goal is used.
pub(super) static BUILT_IN: [Asset; 9] = [
    asset!("eval/weights", "play-8x8.weights"),
    asset!("eval/weights", "play-large.weights"),
    asset!("eval/weights", "play-long.weights"),
    asset!("eval/weights", "play-narrow.weights"),
    asset!("eval/weights", "proof-6x6.weights"),
    asset!("eval/weights", "proof-8x8.weights"),
    asset!("eval/weights", "proof-medium.weights"),
    asset!("eval/weights", "proof-large.weights"),
    asset!("eval/weights", "proof-narrow.weights"),
];

/// A trained evaluation.
#[derive(PartialEq)]
pub enum Weights {
    Patterns(PatternWeights),
    Network(NetworkWeights),
}

impl Debug for Weights {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Weights::Patterns(weights) => write!(f, "Patterns({:?})", weights.spec),
            Weights::Network(weights) => write!(f, "Network({:?})", weights.scope),
        }
    }
}

impl Weights {
    pub fn scope(&self) -> Scope {
        match self {
            Weights::Patterns(weights) => weights.spec.scope,
            Weights::Network(weights) => weights.scope,
        }
    }

    pub fn margins(&self) -> Margins {
        match self {
            Weights::Patterns(_) => Margins::PATTERNS,
            Weights::Network(weights) => weights.margins,
        }
    }

    pub fn scale(&self) -> Scale {
        match self {
            Weights::Patterns(_) => Scale::LogOdds,
            Weights::Network(weights) => weights.scale,
        }
    }

    /// Reads a file that [`Weights::save`] wrote, and checks its version and checksum.
    pub fn load(path: &Path) -> Result<Weights, FileError> {
        let (version, body) = NETWORK.load(path)?;
        match Weights::parse(version, &body, |values| Cow::Owned(values.to_vec()), copy_rows)? {
            Weights::Patterns(weights) if weights.windows != weights.spec.windows() => {
                Err(FileError::Damaged("its tables do not fit its boards"))
            }
            weights => Ok(weights),
        }
    }

    fn parse<'a>(
        version: u32,
        body: &'a [u8],
        keep_values: impl FnOnce(&'a [i8]) -> Cow<'static, [i8]>,
        keep_rows: impl FnOnce(&'a [u8]) -> Cow<'static, [Row]>,
    ) -> Result<Weights, FileError> {
        let mut fields = Fields(body);
        let scope = read_scope(&mut fields)?;
        if version == PATTERNS.version {
            PatternWeights::parse(scope, fields, keep_values).map(Weights::Patterns)
        } else {
            NetworkWeights::parse(scope, fields, keep_rows).map(Weights::Network)
        }
    }

    /// The weights for a board: `own` if it serves the board and the goal, or else the built-in ones.
    pub fn choose(own: Option<&Arc<Weights>>, size: Size, goal: Goal) -> Arc<Weights> {
        static PARSED: [OnceLock<Arc<Weights>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
        let suits = |scope: Scope| scope.goal == goal && scope.serves(size);
        if let Some(own) = own.filter(|own| suits(own.scope())) {
            return Arc::clone(own);
        }
        let scope = |file: &Asset| read_scope(&mut Fields(&file.head[Format::HEADER..]));
        let index = BUILT_IN.iter().position(|file| scope(file).is_ok_and(suits));
        let index = index.expect("the built-in weights serve every board");
        // Only the header is read, and the tables stay where they are. A download may not be aligned.
        let parse = || {
            let (header, body) = BUILT_IN[index].bytes().split_at(Format::HEADER);
            let rows =
                |bytes| bytemuck::try_cast_slice(bytes).map_or_else(|_| copy_rows(bytes), Cow::Borrowed);
            Weights::parse(NETWORK.version_in(header)?, body, Cow::Borrowed, rows)
        };
        Arc::clone(PARSED[index].get_or_init(|| Arc::new(parse().expect("a test loads each of them"))))
    }

    /// Writes a file in one step, so that a crash leaves any old one whole.
    #[cfg(feature = "train")]
    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let Scope { goal, boards } = self.scope();
        let mut body = vec![goal as u8];
        body.extend(boards.iter().flat_map(|size| [size.width(), size.height()]));
        match self {
            Weights::Patterns(weights) => weights.write(&mut body),
            Weights::Network(weights) => weights.write(&mut body),
        }
        if matches!(self, Weights::Patterns(_)) { PATTERNS } else { NETWORK }.save(path, &body)
    }
}

fn read_scope(fields: &mut Fields) -> Result<Scope, FileError> {
    let goal = *[Goal::Play, Goal::Proof].get(usize::from(fields.take::<1>()?[0])).ok_or(NONSENSE)?;
    Ok(Scope { goal, boards: [fields.size()?, fields.size()?] })
}

fn copy_rows(bytes: &[u8]) -> Cow<'static, [Row]> {
    Cow::Owned(bytemuck::pod_collect_to_vec(bytes))
}
