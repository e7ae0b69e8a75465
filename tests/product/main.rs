//! Ganas as its users meet it: through the plugin, the commands and the window.
//!
//! One binary, because each that links Bevy takes seconds to link.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod manual;
#[cfg(feature = "plugin")]
mod plugin;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;

/// Multiplies the usual number of rounds by `GANAS_FUZZ`, if that is set.
#[cfg(feature = "plugin")]
fn fuzz_rounds(usual: usize) -> usize {
    usual * std::env::var("GANAS_FUZZ").map_or(1, |times| times.parse().unwrap())
}

/// Replaces a few of the numbers in a text with extreme ones, which leaves its syntax valid.
#[cfg(feature = "plugin")]
fn with_other_numbers(text: &str, rng: &mut fastrand::Rng) -> String {
    let extremes = ["0", "1", "2", "7", "255", "65535", "999999999", "4294967295", "18446744073709551615"];
    let mut pieces: Vec<&[u8]> =
        text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).collect();
    let numbers: Vec<usize> = (0..pieces.len()).filter(|index| pieces[*index][0].is_ascii_digit()).collect();
    for _ in 0..rng.usize(1..4) {
        if let Some(&index) = rng.choice(&numbers) {
            pieces[index] = extremes[rng.usize(..extremes.len())].as_bytes();
        }
    }
    String::from_utf8(pieces.concat()).unwrap()
}
