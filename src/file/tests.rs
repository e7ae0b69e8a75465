//! The `ron` crate and our reader agree on every file that Ganas ships.

mod spellings;

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Source, Value, value::ValueKind};

/// Trees, tactics and teams are in these folders too.
const SHIPPED_FOLDERS: [&str; 6] = ["brains", "curves", "examples", "maps", "tests/formats", "tutorial"];

/// `ron::Value` drops the name in `Name(…)`. An untagged enum is given it, as in `{"Name": …}`.
#[derive(Deserialize)]
#[serde(untagged)]
enum WithNames {
    Any(Json),
}

fn read_with_ron(text: &str) -> Json {
    let WithNames::Any(json) = ron::from_str(text).unwrap();
    with_floats(json)
}

/// Our reader has one type of number, where JSON tells `1` from `1.0`.
fn with_floats(json: Json) -> Json {
    match json {
        Json::Number(number) => json!(number.as_f64()),
        Json::Array(items) => items.into_iter().map(with_floats).collect(),
        Json::Object(fields) => fields.into_iter().map(|(name, value)| (name, with_floats(value))).collect(),
        Json::Null | Json::Bool(_) | Json::String(_) => json,
    }
}

fn read_with_ganas(text: &str) -> Json {
    to_json(&Value::parse(&Source::new("file.ron", text)).unwrap())
}

/// Writes a value in serde's externally tagged form.
fn to_json(value: &Value) -> Json {
    let contents = match &value.kind {
        ValueKind::None => Json::Null,
        ValueKind::Bool(flag) => json!(flag),
        ValueKind::Number(number) => json!(number),
        ValueKind::Text(text) => json!(**text),
        ValueKind::OtherLiteral => value.read().unwrap(),
        // A name with no brackets after it.
        ValueKind::Tuple(Some(name), _) if **name == *value.place.text() => return json!(**name),
        ValueKind::Tuple(_, items) if items.is_empty() => Json::Null,
        ValueKind::Tuple(Some(_), items) if items.len() == 1 => to_json(&items[0]),
        ValueKind::List(items) | ValueKind::Tuple(_, items) => items.iter().map(to_json).collect(),
        ValueKind::Map(entries) | ValueKind::Fields(_, entries) => {
            entries.iter().map(|entry| (&*entry.name, to_json(&entry.value))).collect()
        }
    };
    match value.name() {
        Some(name) => json!({ name: contents }),
        None => contents,
    }
}

fn ron_files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        // An example that is a crate of its own may have been built in place.
        if path.is_dir() && !path.ends_with("target") {
            files.extend(ron_files_in(&path));
        } else if path.extension().is_some_and(|extension| extension == "ron") {
            files.push(path);
        }
    }
    files
}

#[test]
fn both_readers_find_the_same_names_and_values_in_every_shipped_file() {
    for folder in SHIPPED_FOLDERS {
        let files = ron_files_in(Path::new(folder));
        assert!(!files.is_empty(), "{folder} has no RON files");
        for path in files {
            let text = fs::read_to_string(&path).unwrap();
            assert_eq!(read_with_ganas(&text), read_with_ron(&text), "{}", path.display());
        }
    }
}

#[test]
fn the_comparison_sees_the_names_of_variants_and_every_form_of_number() {
    let text = r#"(a: Sum([Constant(0.1), Linear, Linear(), Above("x", -2)]), b: Bell(width: 1e-3), c: {"k": Some(0x1F)}, d: (1_000, None))"#;
    let expected = json!({
        "a": {"Sum": [{"Constant": 0.1}, "Linear", {"Linear": null}, {"Above": ["x", -2.0]}]},
        "b": {"Bell": {"width": 0.001}},
        "c": {"k": 31.0},
        "d": [1000.0, null],
    });
    assert_eq!(read_with_ron(text), expected);
    assert_eq!(read_with_ganas(text), expected);
}
