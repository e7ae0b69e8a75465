//! Every reader, on mangled files. `GANAS_FUZZ=N` runs N times as many.

use fastrand::Rng;

use super::{
    encodings::{all_files, commands_for},
    limits::capped,
    *,
};
use crate::{fuzz_rounds, with_other_numbers};

const SCRAPS: [&str; 24] = [
    "(", ")", "[", "]", "{", "}", "\"", ",", ":", "\n", "-", ".", "e99", "NaN", "inf", "None", "/*", "<",
    "&a;", "\\", "é", "\0", ";", "@",
];

fn mangled(text: &str, chance: &mut Rng) -> Vec<u8> {
    if chance.bool() {
        return with_other_numbers(text, chance).into();
    }
    let mut pieces: Vec<&[u8]> =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).collect();
    for _ in 0..chance.usize(1..4) {
        let at = chance.usize(..pieces.len());
        let other = chance.usize(..pieces.len());
        let stretch = at..(at + chance.usize(1..30)).min(pieces.len());
        match chance.u8(..12) {
            0 => pieces.truncate(at + 1),
            1..3 if stretch.len() < pieces.len() => _ = pieces.drain(stretch),
            3..5 => _ = pieces.splice(other..other, pieces[stretch].to_vec()).count(),
            5..8 => pieces[at] = pieces[other],
            8 => pieces[at] = b"\xff",
            _ => pieces.insert(at, SCRAPS[chance.usize(..SCRAPS.len())].as_bytes()),
        }
    }
    pieces.concat()
}

#[test]
fn a_mangled_file_of_any_kind_is_read_or_refused_and_nothing_else() {
    let dir = TestDir::new();
    let files = all_files();
    let mut chance = Rng::with_seed(fuzz_rounds(1) as u64);
    let mut outcomes = [0; 2];
    files.iter().for_each(|(name, text)| dir.write(name, text));
    let mut crashes = Vec::new();
    for (name, text) in files.iter().filter(|(name, _)| !commands_for(name).is_empty()) {
        for line in commands_for(name).iter().cycle().take(fuzz_rounds(25)) {
            let bytes = mangled(text, &mut chance);
            dir.write(name, &bytes);
            match capped(&dir, line) {
                CommandOutput { status: 0, .. } => outcomes[0] += 1,
                CommandOutput { status: 1, stdout, stderr }
                    if stdout.contains("error") || stderr.contains("error") =>
                {
                    outcomes[1] += 1
                }
                output => crashes.push(format!(
                    "{line}: {}\n{}\n{:.3000}",
                    output.status,
                    output.stderr,
                    String::from_utf8_lossy(&bytes)
                )),
            }
        }
        dir.write(name, text);
    }
    println!("{} files were read and {} refused", outcomes[0], outcomes[1]);
    assert!(crashes.is_empty(), "{}", crashes.join("\n"));
    assert!(outcomes.iter().all(|count| *count > 50), "{}", crashes.join("\n"));
}
