//! Each edit that the panels can make, as a change to the text of one file.

use crate::{
    brain::{Brain, Node},
    curve::{Shape, write_shape},
    file::{Place, Source, Splicer, number_text},
};

/// A file before and after.
#[derive(Clone)]
pub(super) struct Change {
    pub before: Source,
    pub after: Source,
}

fn change(source: &Source, edit: impl FnOnce(&mut Splicer) -> Option<()>) -> Option<Change> {
    let mut file = Splicer::new(source)?;
    edit(&mut file)?;
    Some(Change { before: source.clone(), after: file.source().clone() })
}

pub(super) fn shape(place: &Place, shape: &Shape) -> Option<Change> {
    change(&place.source, |file| write_shape(file, place.span.start, shape))
}

pub(super) fn number(place: &Place, number: f32) -> Option<Change> {
    change(&place.source, |file| file.replace(place.span.start, &number_text(number)))
}

/// Sets a node's field in the brain's own file. A node that it inherits or includes gets an
/// override, so that the other brains which share that node are left as they are.
pub(super) fn node_field(brain: &Brain, node: &Node, field: &str, text: &str) -> Option<Change> {
    change(&brain.0.source, |file| {
        if let Some(own) = node.written.last().filter(|place| place.source.path() == brain.path()) {
            return file.set(own.span.start, field, text);
        }
        let record = format!("({field}: {text})");
        match file.root().field("overrides").filter(|overrides| !overrides.is_none()) {
            Some(overrides) => file.set(overrides.place.span.start, node.path(), &record),
            None => file.set(
                file.root().place.span.start,
                "overrides",
                &format!("{{{:?}: {record}}}", node.path()),
            ),
        }
    })
}
