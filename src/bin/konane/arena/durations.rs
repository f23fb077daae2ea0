//! Times as people type them: `2`, `0.5s`, `10ms`.

use std::time::Duration;

use konane::notation::excerpt;

/// Far above real use, and low enough that no sum of times overflows.
const LONGEST: Duration = Duration::from_secs(1_000_000);

/// Reads a time in which a bare number counts seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    duration(text, 1e6)
}

/// Reads a time in which a bare number counts milliseconds.
pub fn milliseconds(text: &str) -> Result<Duration, String> {
    duration(text, 1e3)
}

fn duration(text: &str, usual_micros: f64) -> Result<Duration, String> {
    let plain = text.trim().to_ascii_lowercase();
    let with_unit = [("ms", 1e3), ("s", 1e6)]
        .into_iter()
        .find_map(|(unit, micros)| Some((plain.strip_suffix(unit)?, micros)));
    let (number, unit) = with_unit.unwrap_or((&plain, usual_micros));
    let micros = number.trim().parse::<f64>().ok().map(|number| (number * unit).round());
    let micros = micros.filter(|micros| (0.0..=LONGEST.as_micros() as f64).contains(micros));
    micros.map(|micros| Duration::from_micros(micros as u64)).ok_or_else(|| {
        format!(
            "'{}' is not a time such as 2, 0.5s or 10ms, of at most {} s",
            excerpt(text),
            LONGEST.as_secs()
        )
    })
}
