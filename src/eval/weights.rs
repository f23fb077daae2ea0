//! Sets of weights, their file format, and the ones that are built in.
//!
//! After the [frame](super::file), a file has its scope, and then pattern tables or a network.
//!
//! ```text
//! 1 byte             the goal: 0 play, 1 proof
//! 2 × 2 bytes        the smallest and the largest board
//!
//! Format 1, pattern tables:
//! 1 + n × 2 bytes    the window shapes
//! 2 + n × 6 bytes    the windows that have tables: length and two margins, for files and for ranks
//! 80 × 2 bytes       the gain of each stage
//! the rest           one signed byte a weight
//!
//! Format 2, a network:
//! 14 × 2 bytes       the search's margins
//! 14 bytes           zeros, so that the rows start on a cache line
//! 1 byte             the scale: 0 log-odds, 1 spare moves
//! 256 × 2 bytes      the head's weights
//! 16 × 4 bytes       the head's biases
//! the rest           32 signed bytes a row
//! ```

use std::fmt::{self, Debug, Formatter};
use std::io;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::{Fields, Format, NONSENSE, check};
use super::margins::Margins;
use super::network::NetworkWeights;
use super::network::layers::{HEAD, Head};
use super::network::layout::Tables;
use super::pattern::PatternWeights;
use super::pattern::layout::{PatternSpec, weight_count};
use super::pattern::window::{Span, Window};
use super::scope::{Goal, Scale, Scope};
use crate::platform::{Asset, asset};
use crate::rules::Size;

const PATTERNS: Format = Format { magic: b"KONANEWT", version: 1, name: "weights file" };
const NETWORK: Format = Format { version: 2, ..PATTERNS };
const PADDING: [u8; 42 - size_of::<Margins>()] = [0; _];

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
        write!(f, "Weights({:?})", self.scope())
    }
}

impl Weights {
    pub fn scope(&self) -> Scope {
        match self {
            Weights::Patterns(weights) => weights.spec.scope,
            Weights::Network(weights) => weights.scope,
        }
    }

    /// Reads a file, and checks its version and checksum.
    pub fn load(path: &Path) -> io::Result<Weights> {
        let (version, body) = NETWORK.load(path)?;
        let weights = read(version, Fields::new(body))?;
        if let Weights::Patterns(PatternWeights { spec, windows, .. }) = &weights {
            check(*windows == spec.windows(), "its tables do not fit its boards")?;
        }
        Ok(weights)
    }

    /// The weights for a board: `own` if it serves the board and the goal, or else the built-in ones.
    pub fn choose(own: Option<&Arc<Weights>>, size: Size, goal: Goal) -> Arc<Weights> {
        static PARSED: [OnceLock<Arc<Weights>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
        if let Some(own) = own.filter(|own| suits(own.scope(), size, goal)) {
            return Arc::clone(own);
        }
        let index = built_in_index(size, goal);
        let parse = || {
            let (header, body) = BUILT_IN[index].bytes().split_at(Format::HEADER);
            read(NETWORK.version_in(header)?, Fields::new(body))
        };
        Arc::clone(PARSED[index].get_or_init(|| Arc::new(parse().expect("a test loads each of them"))))
    }

    /// The file of the built-in weights for a board.
    pub fn asset(size: Size, goal: Goal) -> &'static Asset {
        &BUILT_IN[built_in_index(size, goal)]
    }

    /// The contents of its file.
    #[cfg(feature = "train")]
    pub fn to_bytes(&self) -> io::Result<Vec<u8>> {
        let (Scope { goal, boards }, sides) = (self.scope(), |size: &Size| [size.width(), size.height()]);
        let mut body = vec![goal as u8];
        body.extend(boards.iter().flat_map(sides));
        match self {
            Weights::Patterns(PatternWeights { spec, windows, gains, values }) => {
                body.push(spec.shapes.len() as u8);
                body.extend(spec.shapes.iter().flat_map(sides));
                body.extend((windows.len() as u16).to_le_bytes());
                let spans = windows.iter().flat_map(|window| window.0);
                body.extend(spans.flat_map(|Span { length, margins: [a, b] }| [length, a, b]));
                body.extend(gains.iter().flat_map(|gain| gain.to_le_bytes()));
                body.extend_from_slice(bytemuck::cast_slice(values));
                PATTERNS.framed(&body)
            }
            Weights::Network(NetworkWeights { margins, scale, head, rows, .. }) => {
                let margins: [i16; Margins::COUNT] = bytemuck::cast(*margins);
                body.extend(margins.iter().flat_map(|margin| margin.to_le_bytes()));
                body.extend(PADDING);
                body.push(*scale as u8);
                let weights: &[i16] = bytemuck::cast_slice(&head.weights);
                body.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
                body.extend(head.biases.iter().flat_map(|bias| bias.to_le_bytes()));
                body.extend_from_slice(bytemuck::cast_slice(rows));
                NETWORK.framed(&body)
            }
        }
    }
}

fn suits(scope: Scope, size: Size, goal: Goal) -> bool {
    scope.goal == goal && scope.serves(size)
}

fn built_in_index(size: Size, goal: Goal) -> usize {
    let scope = |file: &'static Asset| read_scope(&mut Fields::new(&file.head[Format::HEADER..]));
    let index = BUILT_IN.iter().position(|file| scope(file).is_ok_and(|scope| suits(scope, size, goal)));
    index.expect("the built-in weights serve every board")
}

fn read(version: u32, mut fields: Fields) -> io::Result<Weights> {
    let scope = read_scope(&mut fields)?;
    if version == PATTERNS.version { read_patterns(scope, fields) } else { read_network(scope, fields) }
}

fn read_scope(fields: &mut Fields) -> io::Result<Scope> {
    Ok(Scope { goal: fields.one_of(&[Goal::Play, Goal::Proof])?, boards: [fields.size()?, fields.size()?] })
}

fn read_patterns(scope: Scope, mut fields: Fields) -> io::Result<Weights> {
    let span = |fields: &mut Fields| fields.take().map(|[length, a, b]| Span { length, margins: [a, b] });
    let shapes = (0..fields.take::<1>()?[0]).map(|_| fields.size()).collect::<io::Result<_>>()?;
    let windows: Vec<_> = (0..u16::from_le_bytes(fields.take()?))
        .map(|_| Ok(Window([span(&mut fields)?, span(&mut fields)?])))
        .collect::<io::Result<_>>()?;
    let (spec, gains) = (PatternSpec { scope, shapes }, fields.numbers(i16::from_le_bytes)?);
    let fits = |window: &Window| window.squares() as usize <= PatternSpec::MAX_WINDOW;
    check(spec.flaw().is_none() && windows.iter().all(fits), NONSENSE)?;
    let values = fields.rest(weight_count(&windows))?;
    Ok(Weights::Patterns(PatternWeights { spec, windows, gains, values }))
}

fn read_network(scope: Scope, mut fields: Fields) -> io::Result<Weights> {
    let margins: [i16; Margins::COUNT] = fields.numbers(i16::from_le_bytes)?;
    let is_sane = margins.iter().all(|margin| (0..=Margins::MOST).contains(margin));
    check(is_sane && fields.take()? == PADDING, NONSENSE)?;
    let scale = fields.one_of(&[Scale::LogOdds, Scale::SpareMoves])?;
    let weights: [i16; HEAD * HEAD] = fields.numbers(i16::from_le_bytes)?;
    let head =
        Box::new(Head { weights: bytemuck::cast(weights), biases: fields.numbers(i32::from_le_bytes)? });
    let rows = fields.rest(Tables::of(scope).rows())?;
    Ok(Weights::Network(NetworkWeights { scope, margins: bytemuck::cast(margins), scale, head, rows }))
}
