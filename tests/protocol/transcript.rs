//! Runs an exchange written as in `protocol.md`.
//!
//! A line that starts with `> ` is sent, and any other is expected. `...` stands for any text, or on a line of
//! its own for any lines. Empty lines and those that start with `#` are for the reader.

use crate::process::{Konane, replies};

#[track_caller]
pub fn run(transcript: &str) {
    let is_ugi = transcript
        .lines()
        .find(|line| line.starts_with("> "))
        .is_some_and(|first| ["> ugi", "> uci"].contains(&first));
    let (mut engine, mut output, mut skipping, mut sent) = (Konane::start(&[]), String::new(), false, "");
    for wanted in transcript.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(command) = wanted.strip_prefix("> ") {
            engine.send(command);
            sent = command;
        } else if wanted == "..." {
            skipping = true;
        } else {
            loop {
                let line = engine.line();
                output += &format!("{line}\n");
                if matches(wanted, line.trim_end()) {
                    break;
                }
                let may_skip =
                    if skipping { !line.starts_with("bestmove") } else { line.is_empty() && !is_ugi };
                assert!(may_skip, "after: {sent}\nwanted: {wanted}\n   got: {line}");
            }
            skipping = false;
        }
    }
    let rest = engine.finish();
    assert_eq!(rest, if is_ugi { &[][..] } else { &[""] }, "after: {sent}");
    if !is_ugi {
        assert!(!replies(&(output + "\n")).is_empty());
    }
}

pub fn matches(pattern: &str, text: &str) -> bool {
    // In a FEN the dots are squares.
    match pattern.split_once("...").filter(|_| !pattern.contains('/')) {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).filter_map(|skipped| text.get(skipped..)).any(|text| matches(rest, text))
        }),
    }
}
