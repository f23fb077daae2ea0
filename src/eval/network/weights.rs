//! A trained network. After its [scope](crate::eval::weights), a file of format 2 has:
//!
//! ```text
//! 14 × 2 bytes       the search's margins
//! 14 bytes           zeros, so that the rows start on a cache line
//! 1 byte             the scale: 0 log-odds, 1 spare moves
//! 256 × 2 bytes      the head's weights
//! 16 × 4 bytes       the head's biases
//! the rest           32 signed bytes a row
//! ```

use std::borrow::Cow;

use super::layers::{HEAD, Head, Row};
use super::layout::Tables;
use crate::eval::file::{Fields, FileError, NONSENSE};
use crate::eval::margins::Margins;
use crate::eval::scale::Scale;
use crate::eval::scope::Scope;

const PADDING: [u8; 42 - size_of::<Margins>()] = [0; _];

#[derive(Clone, PartialEq)]
pub struct NetworkWeights {
    pub scope: Scope,
    pub margins: Margins,
    pub scale: Scale,
    pub head: Box<Head>,
    pub rows: Cow<'static, [Row]>,
}

impl NetworkWeights {
    pub fn parse<'a>(
        scope: Scope,
        mut fields: Fields<'a>,
        keep: impl FnOnce(&'a [u8]) -> Cow<'static, [Row]>,
    ) -> Result<NetworkWeights, FileError> {
        let margins: [i16; Margins::COUNT] = fields.numbers(i16::from_le_bytes)?;
        let padding = fields.take()?;
        let scale =
            *[Scale::LogOdds, Scale::SpareMoves].get(usize::from(fields.take::<1>()?[0])).ok_or(NONSENSE)?;
        let weights: [i16; HEAD * HEAD] = fields.numbers(i16::from_le_bytes)?;
        let head = Head { weights: bytemuck::cast(weights), biases: fields.numbers(i32::from_le_bytes)? };
        let is_sane = margins.iter().all(|margin| (0..=Margins::MOST).contains(margin));
        if !is_sane || padding != PADDING || fields.0.len() != Tables::of(scope).rows() * size_of::<Row>() {
            return Err(NONSENSE);
        }
        Ok(NetworkWeights {
            scope,
            margins: bytemuck::cast(margins),
            scale,
            head: Box::new(head),
            rows: keep(fields.0),
        })
    }

    #[cfg(feature = "train")]
    pub fn write(&self, body: &mut Vec<u8>) {
        let weights: &[i16] = bytemuck::cast_slice(&self.head.weights);
        let margins: [i16; Margins::COUNT] = bytemuck::cast(self.margins);
        body.extend(margins.iter().flat_map(|margin| margin.to_le_bytes()));
        body.extend(PADDING);
        body.push(self.scale as u8);
        body.extend(weights.iter().flat_map(|weight| weight.to_le_bytes()));
        body.extend(self.head.biases.iter().flat_map(|bias| bias.to_le_bytes()));
        body.extend(bytemuck::cast_slice::<Row, u8>(&self.rows));
    }
}
