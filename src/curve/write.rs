//! Writing a changed curve back into its file, touching only what changed.

use super::{
    Key, Segment, Shape,
    read::{read_keys, read_shape},
};
use crate::file::{Diagnostics, Splicer, number_text};

/// Each small edit parses the file again, so past this many the shape is written afresh.
const MAX_KEY_EDITS: usize = 32;

/// A field's name, and its text unless it is left out.
type Field = (&'static str, Option<String>);

/// Makes the shape that starts at byte `start` read as `new`.
pub(crate) fn write_shape(file: &mut Splicer, start: usize, new: &Shape) -> Option<()> {
    let old = read_shape(file.value(start)?, &mut Diagnostics::default())?.curve;
    match (old.shape(), new) {
        (Shape::Keys(_), Shape::Keys(keys)) => write_keys(file, start, keys)?,
        (old, _) if shape_name(old) == shape_name(new) => {
            write_fields(file, start, formula_fields(old), formula_fields(new))?;
        }
        _ => {}
    }
    // Small edits cannot say everything: keys that share an x depend on their order in the file.
    let written = read_shape(file.value(start)?, &mut Diagnostics::default())?.curve;
    if written.shape() == new { Some(()) } else { file.replace(start, &shape_text(new)) }
}

fn write_keys(file: &mut Splicer, start: usize, new: &[Key]) -> Option<()> {
    let shape = file.value(start)?;
    let list = shape.item(0)?.place.span.start;
    let old = read_keys(shape, &mut Diagnostics::default())?;
    let same = |(old, new): &(&(usize, Key), &Key)| old.1 == **new;
    let head = old.iter().zip(new).take_while(same).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
    let changed = &old[head..old.len() - tail];
    let wanted = &new[head..new.len() - tail];
    if changed.len().max(wanted.len()) > MAX_KEY_EDITS {
        return Some(());
    }
    for ((item, old), new) in changed.iter().zip(wanted) {
        let key = file.value(list)?.item(*item)?.place.span.start;
        write_fields(file, key, key_fields(old), key_fields(new))?;
    }
    let paired = changed.len().min(wanted.len());
    let mut surplus: Vec<usize> = changed[paired..].iter().map(|(item, _)| *item).collect();
    surplus.sort_unstable();
    for item in surplus.into_iter().rev() {
        file.remove_item(list, item)?;
    }
    let at = (head + paired).checked_sub(1).map_or(0, |before| old[before].0 + 1);
    for key in wanted[paired..].iter().rev() {
        file.insert_item(list, at, &record_text(key_fields(key)))?;
    }
    Some(())
}

fn write_fields(file: &mut Splicer, start: usize, old: Vec<Field>, new: Vec<Field>) -> Option<()> {
    for (_, (name, text)) in old.into_iter().zip(new).filter(|(old, new)| old != new) {
        match text {
            Some(text) => file.set(start, name, &text)?,
            None => file.unset(start, name)?,
        }
    }
    Some(())
}

fn key_fields(key: &Key) -> Vec<Field> {
    vec![
        ("x", Some(number_text(key.x))),
        ("y", Some(number_text(key.y))),
        ("next", (key.next != Segment::Linear).then(|| format!("{:?}", key.next))),
        ("slope_in", key.slope_in.map(number_text)),
        ("slope_out", key.slope_out.map(number_text)),
    ]
}

fn formula_fields(shape: &Shape) -> Vec<Field> {
    let Shape::Formula { mut formula, from, to } = *shape else {
        return Vec::new();
    };
    let own = formula.parameters_mut().into_iter().map(|(name, number)| (name, *number));
    own.chain([("from", from), ("to", to)]).map(|(name, number)| (name, Some(number_text(number)))).collect()
}

fn record_text(fields: Vec<Field>) -> String {
    let written: Vec<String> =
        fields.into_iter().filter_map(|(name, text)| Some(format!("{name}: {}", text?))).collect();
    format!("({})", written.join(", "))
}

fn shape_name(shape: &Shape) -> &'static str {
    match shape {
        Shape::Keys(_) => "Keys",
        Shape::Formula { formula, .. } => formula.name(),
    }
}

pub(crate) fn shape_text(shape: &Shape) -> String {
    match shape {
        Shape::Keys(keys) => {
            let lines: String =
                keys.iter().map(|key| format!("    {},\n", record_text(key_fields(key)))).collect();
            format!("Keys([\n{lines}])")
        }
        Shape::Formula { .. } => format!("{}{}", shape_name(shape), record_text(formula_fields(shape))),
    }
}
