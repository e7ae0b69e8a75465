//! Reading curves from RON.

use super::{Formula, Key, MAX_KEYS, ResponseCurve, Segment, Shape};
use crate::file::{Diagnostic, Diagnostics, Linker, Place, Record, Value};

/// A curve with what the editor needs to show it and to write it back.
#[derive(Clone, Debug)]
pub(crate) struct CurveSource {
    pub curve: ResponseCurve,
    /// Where its `shape` is written.
    pub place: Place,
    /// `None` for a shape that is written in a brain.
    pub about: Option<String>,
    /// Fitting and tuning leave it as it is.
    pub locked: bool,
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
    let names = ["Keys", "Linear", "Power", "Logistic", "Bell", "Step"];
    let shape = match faults.keep(value.variant("shape", &names))? {
        "Keys" => Shape::Keys(read_keys(value, faults)?.into_iter().map(|(_, key)| key).collect()),
        name => read_formula(name, value, faults)?,
    };
    Some(CurveSource {
        curve: ResponseCurve::new(shape),
        place: value.place.clone(),
        about: None,
        locked: false,
    })
}

/// The keys in order of x, each with its position in the file's list.
pub(super) fn read_keys(shape: &Value, faults: &mut Diagnostics) -> Option<Vec<(usize, Key)>> {
    let [list] = faults.keep(shape.arguments("Keys([(x: 0, y: 0), (x: 1, y: 1)])"))?;
    let items = faults.keep(list.list("key"))?;
    if items.len() > MAX_KEYS {
        let message = format!("this curve has {} keys; the limit is {MAX_KEYS}", items.len());
        faults.push(list.error(message).with_help("use fewer keys, with `next: Cubic` between them"));
        return None;
    }
    let keys: Vec<Option<Key>> = items.iter().map(|item| read_key(item, faults)).collect();
    let keys: Vec<Key> = keys.into_iter().collect::<Option<_>>()?;
    let mut keys: Vec<(usize, Key)> = keys.into_iter().enumerate().collect();
    keys.sort_by(|a, b| a.1.by_x(&b.1));
    Some(keys)
}

fn read_key(value: &Value, faults: &mut Diagnostics) -> Option<Key> {
    let record = Record::new(value, "a key", &["x", "y", "next", "slope_in", "slope_out"], faults)?;
    let x = record.required("x", Value::number, faults);
    let y = record.required("y", Value::number, faults);
    let next = record.optional("next", read_segment, faults).unwrap_or_default();
    let slope_in = record.optional("slope_in", Value::number, faults);
    let slope_out = record.optional("slope_out", Value::number, faults);
    Some(Key { x: x?, y: y?, next, slope_in, slope_out })
}

fn read_segment(value: &Value) -> Result<Segment, Diagnostic> {
    let name = value.variant("segment", &["Linear", "Step", "Cubic"])?;
    value.arguments::<0>(name)?;
    Ok(match name {
        "Step" => Segment::Step,
        "Cubic" => Segment::Cubic,
        _ => Segment::Linear,
    })
}

fn read_formula(name: &str, value: &Value, faults: &mut Diagnostics) -> Option<Shape> {
    let mut formula = match name {
        "Power" => Formula::Power { exponent: 0.0 },
        "Logistic" => Formula::Logistic { midpoint: 0.0, steepness: 0.0 },
        "Bell" => Formula::Bell { centre: 0.0, width: 0.0 },
        "Step" => Formula::Step { at: 0.0 },
        _ => Formula::Linear,
    };
    let parameters = formula.parameters_mut();
    let known: Vec<&str> = parameters.iter().map(|(field, _)| *field).chain(["from", "to"]).collect();
    let what = format!("`{name}`");
    let record = Record::new(value, &what, &known, faults)?;
    let mut complete = true;
    for (field, number) in parameters {
        let read = match field {
            "exponent" => Value::amount,
            "width" => read_width,
            _ => Value::number,
        };
        match record.required(field, read, faults) {
            Some(written) => *number = written,
            None => complete = false,
        }
    }
    let from = record.optional("from", Value::number, faults).unwrap_or(0.0);
    let to = record.optional("to", Value::number, faults).unwrap_or(1.0);
    complete.then_some(Shape::Formula { formula, from, to })
}

fn read_width(value: &Value) -> Result<f32, Diagnostic> {
    match value.number()? {
        width if width > 0.0 => Ok(width),
        _ => Err(value.error("a bell's width must be above 0").with_help("try 0.15")),
    }
}
