//! The two sides, and the two ways to colour a board.

use std::ops::Not;

/// A side. Dark moves first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Colour {
    /// Also called black, and drawn as `x`.
    Dark,
    /// Also called white, and drawn as `o`.
    Light,
}

impl Not for Colour {
    type Output = Colour;

    fn not(self) -> Colour {
        match self {
            Colour::Dark => Colour::Light,
            Colour::Light => Colour::Dark,
        }
    }
}

/// The corner of a new board that is sure to hold a dark stone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum DarkCorner {
    /// `a1` is dark.
    #[default]
    BottomLeft,
    /// The top square of the `a` file is dark.
    TopLeft,
}
