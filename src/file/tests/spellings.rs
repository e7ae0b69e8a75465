//! Generated values, in generated spellings, read alike by the `ron` crate and by us.

use std::{collections::BTreeMap, ops::Range};

use fastrand::Rng;
use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

use super::{read_with_ganas, read_with_ron};
use crate::file::{Source, Value};

fn pick<'a>(rng: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[rng.usize(..choices.len())]
}

fn gap(rng: &mut Rng) -> &'static str {
    let comments = ["// a, \"b\" )\n", "/* ( /* nested */ ' */", "/**/", "//\r\n"];
    let spaces = ["", "", "", " ", "\t", "\r\n", "\u{b}", "\u{85}", "\u{200e}", "\u{2028}"];
    if rng.u8(..8) == 0 { pick(rng, &comments) } else { pick(rng, &spaces) }
}

fn number(rng: &mut Rng) -> String {
    let sign = pick(rng, &["", "", "-", "+"]);
    let whole = rng.u8(..100);
    // Quarters are exact in every type of float, so a suffix does not change the value.
    let fraction = pick(rng, &["", "0", "5", "25", "7_5"]);
    let integer_suffix = pick(rng, &["", "", "i8", "i32", "_i64"]);
    let float_suffix = pick(rng, &["", "", "f32", "f64"]);
    let digits = match rng.u8(..9) {
        0 => format!("{whole}{integer_suffix}"),
        1 => format!("0x{whole:X}{integer_suffix}"),
        2 => format!("0o{whole:o}{integer_suffix}"),
        3 => format!("0b{whole:b}{integer_suffix}"),
        4 => format!("0{whole}_000"),
        5 => format!("{whole}.{fraction}{float_suffix}"),
        6 => format!(".5{float_suffix}"),
        7 => format!("{whole}{}", pick(rng, &["f32", "f64"])),
        _ => format!("{whole}{}{float_suffix}", pick(rng, &["e2", "E+1", ".0e0", ".e1", "00e-2"])),
    };
    format!("{sign}{digits}")
}

fn text(rng: &mut Rng) -> String {
    let plain = ["a", "ñ", " ", "(", "]", ",", "//", "/*", "'", "\n", "#", "😀"];
    let escapes = [r"\n", r"\t", r"\0", r"\\", r#"\""#, r"\'", r"\x41", r"\xc3\xb1", r"\u{1F600}", "\\\n  "];
    let is_raw = rng.u8(..4) == 0;
    let special: &[&str] = if is_raw { &["\\", "\" "] } else { &escapes };
    let mut piece = |_| if rng.bool() { pick(rng, &plain) } else { pick(rng, special) };
    let content: String = (0..3).map(&mut piece).collect();
    if is_raw { format!("r##\"{content}\"##") } else { format!("\"{content}\"") }
}

fn name(rng: &mut Rng, index: usize) -> String {
    let stem = pick(rng, &["a", "r", "b", "br", "_x", "Größe", "r#type", "r#a-b.c", "inf_", "None", "true"]);
    format!("{stem}{index}")
}

fn bracketed(rng: &mut Rng, open: &str, close: &str, item: impl Fn(&mut Rng, usize) -> String) -> String {
    let mut text = open.to_owned();
    // One item in parentheses could be a newtype or a tuple, which the comparison tells apart by itself.
    let count = rng.usize(2..4);
    for index in 0..count {
        let comma = if index + 1 < count || rng.bool() { "," } else { "" };
        text += &format!("{}{}{}{comma}", gap(rng), item(rng, index), gap(rng));
    }
    text + gap(rng) + close
}

fn spelling(rng: &mut Rng, depth: u8) -> String {
    let inner = |rng: &mut Rng, _: usize| spelling(rng, depth - 1);
    let entry = |key: String, rng: &mut Rng| format!("{key}{}:{}{}", gap(rng), gap(rng), inner(rng, 0));
    let field = |rng: &mut Rng, index: usize| entry(name(rng, index), rng);
    match rng.u8(..if depth == 0 { 5 } else { 11 }) {
        0 | 1 => number(rng),
        2 => text(rng),
        3 => pick(
            rng,
            &["true", "false", "None", "()", "[]", "{}", "b'a'", r"b'\xff'", "7u8", "'('", "'\"'", r"'\''"],
        )
        .to_owned(),
        4 => pick(rng, &["Linear", "Ñandú", "_1"]).to_owned(),
        5 => bracketed(rng, "[", "]", inner),
        6 => bracketed(rng, "{", "}", |rng, index| entry(format!("\"k{index}\""), rng)),
        7 => bracketed(rng, "(", ")", field),
        8 => bracketed(rng, "(", ")", inner),
        9 => format!("{}{}{}", name(rng, 0), gap(rng), bracketed(rng, "(", ")", field)),
        _ => format!("Some{}({}{})", gap(rng), number(rng), gap(rng)),
    }
}

#[test]
fn every_spelling_that_ron_reads_has_the_same_value_for_us() {
    let mut rng = Rng::with_seed(1);
    let attributes =
        ["", "", "#![enable(implicit_some)]", "# ! [ enable ( unwrap_newtypes , ) ]", "#![type = \"a::B\"]"];
    for _ in 0..3000 {
        let attribute = pick(&mut rng, &attributes);
        let text = format!(
            "{}{attribute}{}[{}]{}",
            gap(&mut rng),
            gap(&mut rng),
            spelling(&mut rng, 3),
            gap(&mut rng)
        );
        assert_eq!(read_with_ganas(&text), read_with_ron(&text), "{text}");
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Metres(f32);

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Marker;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Side {
    None,
    Left,
    Numbered(i8),
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum Part {
    Pair(u8, bool),
    Wrapped((i32, i32)),
    Record { r#type: String },
    Nested(Box<Sample>),
}

/// A game's own type, with a field of each kind that serde has.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct Sample {
    seed: u64,
    offset: i64,
    single: f32,
    double: f64,
    letter: char,
    length: Metres,
    marker: Marker,
    nothing: (),
    twice_optional: Option<Option<u8>>,
    by_number: BTreeMap<i16, String>,
    by_side: BTreeMap<Side, (u8, u8)>,
    span: Range<i32>,
    parts: Vec<Part>,
}

fn sample(rng: &mut Rng, depth: u8) -> Sample {
    let word = |rng: &mut Rng| {
        (0..3).map(|_| if rng.bool() { rng.char(..) } else { rng.char('\0'..'~') }).collect::<String>()
    };
    let mut parts = vec![
        Part::Pair(rng.u8(..), rng.bool()),
        Part::Wrapped((rng.i32(..), 0)),
        Part::Record { r#type: word(rng) },
    ];
    if depth > 0 {
        parts.push(Part::Nested(Box::new(sample(rng, depth - 1))));
    }
    Sample {
        seed: rng.u64(..),
        offset: rng.i64(..),
        single: (rng.f32() - 0.5) * 10f32.powi(rng.i32(-20..12)),
        double: (rng.f64() - 0.5) * 10f64.powi(rng.i32(-100..30)),
        letter: rng.char('\0'..'é'),
        length: Metres(rng.f32()),
        marker: Marker,
        nothing: (),
        twice_optional: [None, Some(None), Some(Some(7))][rng.usize(..3)],
        by_number: [(rng.i16(..), word(rng))].into(),
        by_side: [(Side::None, (1, 2)), (Side::Left, (3, 4)), (Side::Numbered(rng.i8(..)), (5, 6))].into(),
        span: rng.i32(..)..rng.i32(..),
        parts,
    }
}

#[test]
fn whatever_ron_writes_of_a_games_own_type_reads_back() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..500 {
        let sample = sample(&mut rng, 2);
        let config = PrettyConfig::new()
            .struct_names(rng.bool())
            .escape_strings(rng.bool())
            .number_suffixes(rng.bool())
            .enumerate_arrays(rng.bool())
            .extensions(Extensions::from_bits_truncate(rng.usize(..8)));
        let text = ron::ser::to_string_pretty(&sample, config).unwrap();
        let read =
            Value::parse(&Source::new("file.ron", &text)).and_then(|value| Ok(value.read::<Sample>()?));
        assert_eq!(read.unwrap_or_else(|faults| panic!("{faults}")), sample, "{text}");
    }
}

#[test]
fn a_range_reads_as_ron_reads_it() {
    for text in ["1..5", "-1.5..=2", "3..", "..4"] {
        assert_eq!(read_with_ganas(text), read_with_ron(text), "{text}");
    }
}
