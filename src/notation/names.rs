//! Reading the values that are written as one word. They print as their variants' names.

use std::str::FromStr;

use super::ParseError;
use crate::rules::{Colour, DarkCorner, Opening};

impl FromStr for Colour {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Colour, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "dark" | "black" | "b" | "x" => Ok(Colour::Dark),
            "light" | "white" | "w" | "o" => Ok(Colour::Light),
            _ => Err(ParseError::unexpected(text, "a colour: dark (black, b, x) or light (white, w, o)")),
        }
    }
}

impl FromStr for Opening {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Opening, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "standard" => Ok(Opening::Standard),
            "centre" | "center" => Ok(Opening::Centre),
            "any" => Ok(Opening::Any),
            "none" => Ok(Opening::None),
            _ => Err(ParseError::unexpected(text, "an opening rule: standard, centre, any or none")),
        }
    }
}

impl FromStr for DarkCorner {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<DarkCorner, ParseError> {
        match text.trim().to_ascii_lowercase().as_str() {
            "bottom-left" => Ok(DarkCorner::BottomLeft),
            "top-left" => Ok(DarkCorner::TopLeft),
            _ => Err(ParseError::unexpected(text, "a corner: bottom-left or top-left")),
        }
    }
}
