//! Every reader, on mangled files. `GANAS_FUZZ=N` runs N times as many.

use fastrand::Rng;

use super::{
    encodings::{self, all_files},
    faults::fault_files,
    limits::run_with_limits,
    *,
};
use crate::{fuzz_rounds, with_other_numbers};

const FRAGMENTS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", "\"", ",", ":", "\n", "-", ".", "e99", "NaN", "inf", "None", "/*", "<",
    "&a;", "\\", "é", "\0", ";", "@",
];

/// Changes some numbers in a text, or cuts, copies, replaces or inserts a few of its tokens.
fn mangled(text: &str, rng: &mut Rng) -> Vec<u8> {
    if rng.bool() {
        return with_other_numbers(text, rng).into();
    }
    let mut pieces: Vec<&[u8]> =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).collect();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..pieces.len());
        let other = rng.usize(..pieces.len());
        let range = at..(at + rng.usize(1..30)).min(pieces.len());
        match rng.u8(..12) {
            0 => pieces.truncate(at + 1),
            1..3 if range.len() < pieces.len() => _ = pieces.drain(range),
            3..5 => {
                let copy = pieces[range].to_vec();
                pieces.splice(other..other, copy);
            }
            5..8 => pieces[at] = pieces[other],
            8 => pieces[at] = b"\xff",
            _ => pieces.insert(at, FRAGMENTS[rng.usize(..FRAGMENTS.len())].as_bytes()),
        }
    }
    pieces.concat()
}

/// The commands that read a sample, or one of the files in `tests/faults`.
fn commands_for(name: &str) -> Vec<String> {
    match name.split_once('/') {
        Some(("xml", _)) => vec![format!("tree trace {name} --ticks 3")],
        Some(("unreal" | "ron" | "same-name", _)) => vec![format!("curve sample {name} --at 0.5")],
        Some(("tables", _)) => vec![
            format!("curve sample {name} --at 0.5"),
            format!("decide brains/red.brain.ron --table {name}"),
            format!("check brains/red.brain.ron --examples {name}"),
        ],
        _ => encodings::commands_for(name),
    }
}

#[test]
fn a_mangled_file_of_any_kind_is_read_or_refused_and_nothing_else() {
    let dir = TestDir::new();
    let mut files = all_files();
    files.extend(fault_files());
    let mut rng = Rng::with_seed(fuzz_rounds(1) as u64);
    for (name, text) in &files {
        dir.write(name, text);
    }

    let mut accepted = 0;
    let mut refused = 0;
    let mut crashes = Vec::new();
    for (name, text) in files.iter().filter(|(name, _)| !commands_for(name).is_empty()) {
        for line in commands_for(name).iter().cycle().take(fuzz_rounds(25)) {
            let bytes = mangled(text, &mut rng);
            dir.write(name, &bytes);
            let CommandOutput { status, stdout, stderr } = run_with_limits(&dir, line);
            let names_an_error = stdout.contains("error") || stderr.contains("error");
            match status {
                0 => accepted += 1,
                1 if names_an_error => refused += 1,
                _ => {
                    let file = String::from_utf8_lossy(&bytes);
                    crashes.push(format!("{line}: {status}\n{stderr}\n{file:.3000}"));
                }
            }
        }
        dir.write(name, text);
    }
    println!("{accepted} files were read and {refused} refused");
    assert!(crashes.is_empty(), "{}", crashes.join("\n"));
    assert!(accepted > 50);
    assert!(refused > 50);
}
