//! Unreal's curve tables, saved as JSON.

use serde_json::{Map, Value};

use super::ParsedCurve;
use crate::{
    curve::Key,
    file::{Diagnostic, Source, same_word},
};

const HELP: &str = r#"Unreal writes a curve table like [{"Name": "Strength", "1": 6, "5": 9}]"#;

pub(super) fn read(file: &Source) -> Result<Vec<ParsedCurve>, Diagnostic> {
    let rows: Vec<Map<String, Value>> = serde_json::from_str(file.text()).map_err(|error| {
        file.error_at_line(error.line(), format!("this is not a curve table: {error}")).with_help(HELP)
    })?;
    rows.iter().zip(1..).map(|(row, number)| read_curve(file.path(), row, number)).collect()
}

/// `number` counts the file's curves from 1.
fn read_curve(path: &str, row: &Map<String, Value>, number: usize) -> Result<ParsedCurve, Diagnostic> {
    let mut name = None;
    let mut keys = Vec::new();
    for (field, value) in row {
        if same_word(field, "name") {
            name.get_or_insert_with(|| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        } else if let Some(key) = read_key(field, value) {
            keys.push(key);
        } else {
            let message =
                format!("curve {number} of {path} has {field:?}: {value}, which is not a time and a number");
            return Err(Diagnostic::error(path, message).with_help(HELP));
        }
    }
    Ok(ParsedCurve { name: name.unwrap_or_default(), line: 1, keys, warning: None })
}

fn read_key(time: &str, value: &Value) -> Option<Key> {
    let x = time.trim().parse().ok()?;
    let y = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    Some(Key::new(x, y as f32))
}
