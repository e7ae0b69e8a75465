//! Writing a changed curve back into its file, touching only what changed.

use super::{
    Key, Segment, Shape,
    read::{ListedKey, read_keys, read_shape},
};
use crate::file::{Diagnostics, Family, Splicer, number_text};

/// Each small edit parses the file again, so past this many the whole shape is replaced instead.
const MAX_KEY_EDITS: usize = 32;

/// A field as it is written.
#[derive(PartialEq)]
struct FieldText {
    name: &'static str,
    /// `None` if the field is left out.
    text: Option<String>,
}

/// Edits the shape that starts at byte `start`, so that it reads as `new`.
pub(crate) fn write_shape(file: &mut Splicer, start: usize, new: &Shape) -> Option<()> {
    let old = shape_at(file, start)?;
    if old.kind() == new.kind() {
        match new {
            Shape::Keys(keys) => write_keys(file, start, keys)?,
            Shape::Formula { .. } => write_fields(file, start, formula_fields(&old), formula_fields(new))?,
        }
    }

    // Small edits are not always enough: keys that share an x depend on their order in the file.
    if shape_at(file, start)? != *new {
        file.replace(start, &shape_text(new))?;
    }
    Some(())
}

/// The RON text of a shape.
pub(crate) fn shape_text(shape: &Shape) -> String {
    let name = shape.kind().name();
    match shape {
        Shape::Keys(keys) => {
            let lines: String =
                keys.iter().map(|key| format!("    {},\n", record_text(key_fields(key)))).collect();
            format!("{name}([\n{lines}])")
        }
        Shape::Formula { .. } => format!("{name}{}", record_text(formula_fields(shape))),
    }
}

fn shape_at(file: &Splicer, start: usize) -> Option<Shape> {
    let source = read_shape(file.value(start)?, &mut Diagnostics::default())?;
    Some(source.curve.shape().clone())
}

fn write_keys(file: &mut Splicer, start: usize, new: &[Key]) -> Option<()> {
    let shape = file.value(start)?;
    let list = shape.item(0)?.start();
    let old = read_keys(shape, &mut Diagnostics::default())?;

    // Only the keys between a common head and a common tail are edited.
    let is_unchanged = |(old, new): &(&ListedKey, &Key)| old.key == **new;
    let head = old.iter().zip(new).take_while(is_unchanged).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(is_unchanged).count();
    let outdated = &old[head..old.len() - tail];
    let wanted = &new[head..new.len() - tail];
    if outdated.len().max(wanted.len()) > MAX_KEY_EDITS {
        return Some(());
    }

    for (old, new) in outdated.iter().zip(wanted) {
        let key_start = file.value(list)?.item(old.index)?.start();
        write_fields(file, key_start, key_fields(&old.key), key_fields(new))?;
    }
    let edited = outdated.len().min(wanted.len());

    let mut surplus: Vec<usize> = outdated[edited..].iter().map(|listed| listed.index).collect();
    surplus.sort_unstable();
    for index in surplus.into_iter().rev() {
        file.remove_item(list, index)?;
    }

    let insert_at = old[..head + edited].last().map_or(0, |before| before.index + 1);
    for key in wanted[edited..].iter().rev() {
        file.insert_item(list, insert_at, &record_text(key_fields(key)))?;
    }
    Some(())
}

fn write_fields(file: &mut Splicer, start: usize, old: Vec<FieldText>, new: Vec<FieldText>) -> Option<()> {
    for (old, new) in old.into_iter().zip(new) {
        if old == new {
            continue;
        }
        match new.text {
            Some(text) => file.set(start, new.name, &text)?,
            None => file.unset(start, new.name)?,
        }
    }
    Some(())
}

fn key_fields(key: &Key) -> Vec<FieldText> {
    let next = (key.next != Segment::default()).then(|| key.next.name().to_owned());
    vec![
        FieldText { name: "x", text: Some(number_text(key.x)) },
        FieldText { name: "y", text: Some(number_text(key.y)) },
        FieldText { name: "next", text: next },
        FieldText { name: "slope_in", text: key.slope_in.map(number_text) },
        FieldText { name: "slope_out", text: key.slope_out.map(number_text) },
    ]
}

fn formula_fields(shape: &Shape) -> Vec<FieldText> {
    let written = shape.numbers();
    let text_of = |name: &str| {
        let (_, number) = written.iter().find(|(field, _)| field.name == name)?;
        Some(number_text(*number))
    };
    let names = shape.kind().description().field_names();
    names.into_iter().map(|name| FieldText { name, text: text_of(name) }).collect()
}

fn record_text(fields: Vec<FieldText>) -> String {
    let written: Vec<String> =
        fields.into_iter().filter_map(|field| Some(format!("{}: {}", field.name, field.text?))).collect();
    format!("({})", written.join(", "))
}
