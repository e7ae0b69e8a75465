//! Reading curves from RON, with the place of each value.

use super::{Formula, Key, MAX_KEYS, ResponseCurve, Segment, Shape, ShapeKind};
use crate::file::{Diagnostics, Family, Linker, Place, Record, Value};

/// A curve with what the editor needs to show it and to write it back.
#[derive(Clone, Debug)]
pub(crate) struct CurveSource {
    pub curve: ResponseCurve,
    /// Where its `shape` is written.
    pub place: Place,
    /// The `about` of the curve's own file. It is `None` for a shape that is written in a brain.
    pub about: Option<String>,
    /// Whether fitting and tuning must leave it as it is.
    pub locked: bool,
}

/// A key, and where it is in its file's list.
pub(super) struct ListedKey {
    pub key: Key,
    pub index: usize,
}

pub(crate) fn read_curve_file(linker: &mut Linker, root: &Value) -> Option<CurveSource> {
    let faults = &mut linker.faults;
    let record = Record::new(root, "a curve file", &["shape", "about", "locked", "version"], faults)?;
    let about = record.optional("about", Value::text, faults).unwrap_or_default();
    let locked = record.optional("locked", Value::flag, faults).unwrap_or(false);
    let source = read_shape(record.require("shape", faults)?, faults)?;
    Some(CurveSource { about: Some(about.to_owned()), locked, ..source })
}

pub(crate) fn read_shape(value: &Value, faults: &mut Diagnostics) -> Option<CurveSource> {
    let kind = faults.keep(ShapeKind::read(value))?;
    let shape = match kind.blank_formula() {
        Some(formula) => read_formula(formula, value, faults)?,
        None => Shape::Keys(read_keys(value, faults)?.into_iter().map(|listed| listed.key).collect()),
    };
    let curve = ResponseCurve::new(shape);
    Some(CurveSource { curve, place: value.place.clone(), about: None, locked: false })
}

/// Reads `Keys([…])`, and sorts the keys by x.
pub(super) fn read_keys(shape: &Value, faults: &mut Diagnostics) -> Option<Vec<ListedKey>> {
    let [list] = faults.keep(ShapeKind::Keys.arguments(shape))?;
    let items = faults.keep(list.list("key"))?;
    if items.len() > MAX_KEYS {
        let message = format!("this curve has {} keys; the limit is {MAX_KEYS}", items.len());
        faults.push(list.error(message).with_help("use fewer keys, with `next: Cubic` between them"));
        return None;
    }

    // Reading goes on past a faulty key, so that every fault is reported.
    let mut keys = Vec::new();
    for (index, item) in items.iter().enumerate() {
        if let Some(key) = read_key(item, faults) {
            keys.push(ListedKey { key, index });
        }
    }
    keys.sort_by(|a, b| a.key.cmp_by_x(&b.key));
    (keys.len() == items.len()).then_some(keys)
}

fn read_key(value: &Value, faults: &mut Diagnostics) -> Option<Key> {
    let record = Record::new(value, "a key", &["x", "y", "next", "slope_in", "slope_out"], faults)?;
    let x = record.required("x", Value::number, faults);
    let y = record.required("y", Value::number, faults);
    let next = record.optional("next", Segment::read_bare, faults).unwrap_or_default();
    let slope_in = record.optional("slope_in", Value::number, faults);
    let slope_out = record.optional("slope_out", Value::number, faults);
    Some(Key { x: x?, y: y?, next, slope_in, slope_out })
}

fn read_formula(blank: Formula, value: &Value, faults: &mut Diagnostics) -> Option<Shape> {
    let record = blank.kind().record(value, faults)?;
    let mut shape = Shape::of_formula(blank);
    let mut is_complete = true;
    for (field, number) in shape.numbers_mut() {
        match field.read(&record, faults) {
            Some(written) => *number = written,
            None => is_complete = false,
        }
    }
    is_complete.then_some(shape)
}
