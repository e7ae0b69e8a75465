//! Finding a map by its name, and reading the parts that all maps have.

use std::time::Duration;

use ganas::{
    file::{Diagnostic, Diagnostics, MAX_FILE_BYTES, Value},
    scenario::{Files, Trace},
};

use crate::files::{self, GRID_ENDING, MAP_ENDING, has_ending};

/// Parses the `*.map.ron` file that a map's name or path stands for.
pub fn parse(name: &str) -> Result<Value, Diagnostics> {
    Value::parse(&files::read_text(&path_of(name)?, MAX_FILE_BYTES)?)
}

/// The file that a map's name or path stands for.
pub fn path_of(name: &str) -> Result<String, Diagnostic> {
    let by_name = format!("maps/{name}{MAP_ENDING}");
    let path = if files::exists(&by_name) { by_name } else { Files::tidy(name) };
    if !(files::exists(&path) || has_ending(&path, ".ron") || has_ending(&path, GRID_ENDING)) {
        let error = Diagnostic::error(name, format!("there is no map called {name}"));
        let names = files::names_in("maps", MAP_ENDING);
        return Err(error.with_choices("give a file, or one of", name, names.iter().map(String::as_str)));
    }
    Files::expect_kind(&path, "map").map(|()| path)
}

/// The value at a path of fields and positions, such as `bots.0.at`, or the nearest one above it that is written.
pub fn locate<'a>(root: &'a Value, path: &str) -> &'a Value {
    let mut value = root;
    for part in path.split('.') {
        let inner = match part.parse() {
            Ok(position) => value.item(position),
            Err(_) => value.field(part),
        };
        value = inner.unwrap_or(value);
    }
    value
}

/// Checks a map's `step`, which must divide the time between two lines of a trace.
pub fn read_step(root: &Value, seconds: f64) -> Result<Duration, Diagnostic> {
    match Duration::try_from_secs_f64(seconds) {
        Ok(step) if step.as_millis() >= 1 && Trace::INTERVAL.as_nanos().is_multiple_of(step.as_nanos()) => {
            Ok(step)
        }
        _ => {
            let error = locate(root, "step").error("a step must divide 0.1 s, and be 0.001 s or more");
            Err(error.with_help("try 0.025"))
        }
    }
}
