//! Tables in plain text.

use std::io::{self, Write};

/// Pads rows of equal length into columns, which align to the right unless their index is in `left`.
pub fn write(out: &mut impl Write, rows: &[Vec<String>], left: &[usize]) -> io::Result<()> {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(width).collect();
    for row in rows {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| match left.contains(&column) {
            true => format!("{cell:<width$}  "),
            false => format!("{cell:>width$}  "),
        };
        writeln!(out, "{}", row.iter().zip(&widths).enumerate().map(pad).collect::<String>().trim_end())?;
    }
    Ok(())
}
