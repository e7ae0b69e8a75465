//! Curves through serde: RON, JSON, and our own reader of a game's files.

use std::{fs, path::PathBuf};

use fastrand::Rng;
use ron::{extensions::Extensions, ser::PrettyConfig};
use serde::{Deserialize, Serialize};

use super::{parsed, random_curve};
use crate::{
    curve::{ResponseCurve, ShapeKind, serialise::BinaryCurve},
    file::{Family, Source, Value},
};

fn with_our_reader(text: &str) -> Option<ResponseCurve> {
    ResponseCurve::load_with("a.curve.ron", |_| Ok(text.into())).ok()
}

/// The example of each shape, and many random curves.
fn curves_of_every_shape() -> Vec<ResponseCurve> {
    let mut rng = Rng::with_seed(7);
    let examples = ShapeKind::all().map(|kind| parsed(&kind.description().example()));
    examples.chain((0..200).map(|_| random_curve(&mut rng))).collect()
}

#[test]
fn every_shape_round_trips_through_ron_and_is_then_a_curve_file() {
    for curve in curves_of_every_shape() {
        let compact = ron::to_string(&curve).unwrap();
        let pretty = ron::ser::to_string_pretty(&curve, PrettyConfig::new()).unwrap();
        let with_names = ron::ser::to_string_pretty(&curve, PrettyConfig::new().struct_names(true)).unwrap();
        for text in [compact, pretty, with_names] {
            assert_eq!(ron::from_str::<ResponseCurve>(&text).unwrap(), curve, "{text}");
            assert_eq!(with_our_reader(&text).as_ref(), Some(&curve), "{text}");
        }
    }
}

#[test]
fn every_shape_round_trips_with_rons_extensions() {
    let extensions =
        Extensions::IMPLICIT_SOME | Extensions::UNWRAP_NEWTYPES | Extensions::UNWRAP_VARIANT_NEWTYPES;
    let options = ron::Options::default().with_default_extension(extensions);
    for curve in curves_of_every_shape() {
        let text = options.to_string(&curve).unwrap();
        assert_eq!(options.from_str::<ResponseCurve>(&text).unwrap(), curve, "{text}");
    }
}

#[test]
fn every_shape_round_trips_through_json() {
    for curve in curves_of_every_shape() {
        let text = serde_json::to_string(&curve).unwrap();
        assert_eq!(serde_json::from_str::<ResponseCurve>(&text).unwrap(), curve, "{text}");

        let value = serde_json::to_value(&curve).unwrap();
        assert_eq!(serde_json::from_value::<ResponseCurve>(value).unwrap(), curve, "{text}");
    }
}

#[test]
fn the_layout_for_binary_formats_keeps_every_shape_and_is_checked() {
    let read = |text: &str| serde_json::from_str::<BinaryCurve>(text)?.into_curve::<serde_json::Error>();
    for curve in curves_of_every_shape() {
        let text = serde_json::to_string(&BinaryCurve::new(&curve)).unwrap();
        assert_eq!(read(&text).unwrap(), curve, "{text}");
    }
    assert!(read(r#"{"shape": "Keys", "numbers": [], "keys": []}"#).is_err());
    assert!(read(r#"{"shape": "Power", "numbers": [["exponent", -1]], "keys": []}"#).is_err());
}

#[test]
fn a_curve_is_written_as_in_its_file() {
    let curve = parsed("Keys([(x: 0, y: 1, next: Cubic, slope_out: -1.5), (x: 1, y: 0)])");
    let expected = "(shape:Keys([(x:0.0,y:1.0,next:Cubic,slope_out:-1.5),(x:1.0,y:0.0)]))";
    assert_eq!(ron::to_string(&curve).unwrap(), expected);

    let expected = r#"{"shape":{"Step":{"at":0.5,"from":0.0,"to":1.0}}}"#;
    assert_eq!(serde_json::to_string(&parsed("Step(at: 0.5)")).unwrap(), expected);
}

#[test]
fn a_curve_can_be_a_field_of_a_games_own_type() {
    #[derive(Debug, PartialEq, Serialize, Deserialize)]
    struct Weapon {
        damage: f32,
        falloff: ResponseCurve,
    }

    let text = "(damage: 40, falloff: (shape: Power(exponent: 2, from: 1, to: 0)))";
    let weapon: Weapon = ron::from_str(text).unwrap();
    assert_eq!(weapon.falloff, parsed("Power(exponent: 2, from: 1, to: 0)"));

    let file = Value::parse(&Source::new("weapon.ron", text)).unwrap();
    assert_eq!(file.read::<Weapon>().unwrap(), weapon);
}

#[test]
fn ron_sorts_keys_and_takes_optional_values_as_our_reader_does() {
    for text in [
        "(shape: Keys([(x: 1, y: 3), (x: 0.5, y: 1), (x: 0.5, y: 2), (x: 0, y: 0)]))",
        "(shape: Keys([(x: 0, y: 0, next: Cubic, slope_in: None, slope_out: Some(2)), (x: 1, y: 1, slope_in: -1)]))",
        r#"(version: 1, about: Some("A line"), locked: true, shape: Linear(from: Some(0.1), to: None))"#,
    ] {
        assert_eq!(ron::from_str::<ResponseCurve>(text).unwrap(), with_our_reader(text).unwrap(), "{text}");
    }
}

#[test]
fn an_invalid_curve_is_refused_with_its_cause_as_by_our_reader() {
    let too_many_keys = format!("shape: Keys([{}])", "(x: 0, y: 0),".repeat(10_001));
    for (fields, cause) in [
        ("shape: Keys([])", "a curve needs at least one key"),
        (&too_many_keys, "at most 10000 keys"),
        ("shape: Keys([(x: NaN, y: 0)])", "must be finite"),
        ("shape: Keys([(x: 0, y: 0, slope_in: 1e13)])", "within ±1e12"),
        ("shape: Keys([(x: 0)])", "missing field named `y`"),
        ("shape: Keys([(x: 0, y: 0, slope: 1)])", "field named `slope`"),
        ("shape: Keys([(x: 0, y: 0, next: Smooth)])", "variant named `Smooth`"),
        ("shape: Power(exponent: -1)", "`exponent` of `Power` is -1: this cannot be negative"),
        ("shape: Power()", "`Power` needs the field `exponent`"),
        ("shape: Bell(centre: 0.5, width: 0)", "the width must be above 0; try 0.15"),
        ("shape: Bell(center: 0.5, width: 1)", "did you mean \"centre\"?"),
        ("shape: Step(at: 0.1, at: 0.2)", "\"at\" is repeated"),
        ("shape: Step(at: \"half\")", "half"),
        ("shape: Linear(to: half)", "found a bare name"),
        ("shape: Linear(), locked: yes", "found a bare name"),
        ("shape: Linear(to: inf)", "`to` of `Linear` is inf: it must be finite"),
        ("shape: Logistics(midpoint: 0.5)", "did you mean \"Logistic\"?"),
        ("about: \"nothing\"", "missing field named `shape`"),
        ("shape: Linear(), weight: 2", "field named `weight`"),
        ("version: 2, shape: Linear()", "newer format version 2"),
        ("version: 0, shape: Linear()", "starting at 1"),
    ] {
        let text = format!("({fields})");
        let error = ron::from_str::<ResponseCurve>(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
        assert_eq!(with_our_reader(&text), None, "{text}");
    }
}

#[test]
fn an_invalid_curve_in_json_is_refused_with_its_cause() {
    for (shape, cause) in [
        (r#"{"Keys": []}"#, "a curve needs at least one key"),
        (r#"{"Bell": {"centre": 0.5, "width": -1}}"#, "the width must be above 0"),
        (r#"{"Step": {"at": 1e99}}"#, "must be finite"),
    ] {
        let text = format!(r#"{{"shape": {shape}}}"#);
        let error = serde_json::from_str::<ResponseCurve>(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The curve files in the folders that ship with the project.
fn shipped_curve_files() -> Vec<PathBuf> {
    let project = PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    let mut pending =
        ["curves", "brains", "examples", "tutorial", "tests"].map(|name| project.join(name)).to_vec();
    let mut files = Vec::new();
    while let Some(path) = pending.pop() {
        if path.is_dir() && !path.ends_with("target") {
            pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.to_string_lossy().ends_with(".curve.ron") {
            files.push(path);
        }
    }
    files
}

#[test]
fn ron_and_our_reader_agree_on_every_shipped_curve() {
    let files = shipped_curve_files();
    assert!(files.len() > 40, "{files:?}");
    for path in files {
        let text = fs::read_to_string(&path).unwrap();
        let ours = with_our_reader(&text).unwrap();
        assert_eq!(ron::from_str::<ResponseCurve>(&text), Ok(ours), "{}", path.display());
    }
}
