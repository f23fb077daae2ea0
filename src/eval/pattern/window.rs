//! Windows, and the tables that their mirror images share.

use crate::rules::symmetry::Symmetry;

/// A window tells its distance from an edge up to this many squares, the length of a hop.
const REACH: u8 = 2;

/// A window's extent along one axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub length: u8,
    /// The squares between the window and each edge, up to [`REACH`].
    pub margins: [u8; 2],
}

impl Span {
    /// Every placing of a window on a line of `side` squares, with its first square. A window that is too
    /// long is cut down.
    pub fn along(side: u8, length: u8) -> impl Iterator<Item = (u8, Span)> + Clone {
        let (length, room) = (length.min(side), side.saturating_sub(length));
        (0..=room).map(move |start| {
            (start, Span { length, margins: [start.min(REACH), (room - start).min(REACH)] })
        })
    }
}

/// A kind of window: its span over the files and its span over the ranks.
///
/// Its table has an entry for each pattern. The low bits of a pattern are the occupied squares, rank by
/// rank. The top bit is 0 if the mover's stones are on the colour of the window's first square.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Window(pub [Span; 2]);

impl Window {
    pub fn sides(self) -> [u8; 2] {
        self.0.map(|span| span.length)
    }

    pub fn squares(self) -> u32 {
        u32::from(self.0[0].length) * u32::from(self.0[1].length)
    }

    /// The entries of its table.
    pub fn patterns(self) -> usize {
        2 << self.squares()
    }

    pub fn image(self, symmetry: Symmetry) -> Window {
        let mut spans = self.0;
        (0..2).filter(|&axis| symmetry.mirrors(axis)).for_each(|axis| spans[axis].margins.reverse());
        if symmetry.transposes() {
            spans.reverse();
        }
        Window(spans)
    }

    /// The image whose table this window uses, and the way to it.
    pub fn canonical(self) -> (Window, Symmetry) {
        let images = Symmetry::all().map(|symmetry| (self.image(symmetry), symmetry));
        images.min_by_key(|&(image, _)| image).unwrap_or((self, Symmetry::IDENTITY))
    }

    /// The pattern bit of one of the window's squares, in the window's image.
    pub fn bit(self, square: [u8; 2], symmetry: Symmetry) -> u32 {
        let ([file, rank], [width, _]) = symmetry.apply(square, self.sides());
        1 << (rank * width + file)
    }

    /// The top bit of the image's pattern, given that of the window's own.
    pub fn turn_bit(self, turn: usize, symmetry: Symmetry) -> u32 {
        let ([file, rank], _) = symmetry.apply([0, 0], self.sides());
        ((turn as u32 ^ u32::from(file ^ rank)) & 1) << self.squares()
    }
}
