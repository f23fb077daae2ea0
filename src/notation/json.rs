//! JSON that is safe on a terminal.

use serde::Serialize;

/// One line of ASCII. `serde_json` leaves characters in names as they are, some controls included.
pub fn line(value: &impl Serialize) -> serde_json::Result<String> {
    let mut line = String::new();
    for unit in serde_json::to_string(value)?.encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => line.push(byte.into()),
            _ => line += &format!("\\u{unit:04x}"),
        }
    }
    Ok(line)
}

/// Moves or squares as a list of strings, which is how JSON has them.
pub fn names(items: impl IntoIterator<Item = impl ToString>) -> Vec<String> {
    items.into_iter().map(|item| item.to_string()).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_name_is_ascii_and_reads_back() {
        let (name, wanted) = ("ō\u{7f}\u{9b}😀\n", r#""\u014d\u007f\u009b\ud83d\ude00\n""#);
        assert_eq!(super::line(&name).unwrap(), wanted);
        assert_eq!(serde_json::from_str::<String>(wanted).unwrap(), name);
    }
}
