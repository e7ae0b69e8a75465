//! Gathering the `places` and the `influence` of all of a brain's files.

use super::{Brain, Node, OptionsHeader, outline::Namespace};
use crate::{
    file::{Diagnostics, Linker, Value},
    score::{Input, Origin},
    spatial::{Anchor, InfluenceSpec, Measure, PlaceSet, Sources},
};

pub(super) struct SpatialDeclarations {
    pub places: Vec<PlaceSet>,
    pub influence: Vec<InfluenceSpec>,
}

impl SpatialDeclarations {
    pub fn read(linker: &mut Linker, namespaces: &[Namespace]) -> Self {
        let places = namespaces.iter().map(|namespace| &namespace.places[..]);
        let influence = namespaces.iter().map(|namespace| &namespace.influence[..]);
        Self {
            places: read_named(linker, places, PlaceSet::EXAMPLE, |linker, name, value| {
                PlaceSet::read(name, value, &mut linker.faults)
            }),
            influence: read_named(linker, influence, InfluenceSpec::EXAMPLE, InfluenceSpec::read),
        }
    }
}

impl Brain {
    /// The first influence map that a node or one above it scores by, and whose sources it reads.
    pub(crate) fn influence_read_by(&self, node: &Node) -> Option<(&InfluenceSpec, Sources)> {
        let mut inputs =
            self.lineage(node).flat_map(|node| node.score.curves()).filter_map(|term| term.input());
        inputs.find_map(|input| match &self.inputs()[input].origin {
            Origin::Measure { measure: Measure::Influence { map, from }, .. } => {
                Some((self.0.influence.iter().find(|spec| spec.name == *map)?, *from))
            }
            _ => None,
        })
    }
}

/// Reads the entries of some maps. A brain that extends another may replace an entry, and others must agree on it.
fn read_named<'a, T: PartialEq>(
    linker: &mut Linker,
    namespaces: impl Iterator<Item = &'a [Value]>,
    example: &str,
    read: impl Fn(&mut Linker, &str, &Value) -> Option<T>,
) -> Vec<T> {
    struct Named<'v, T> {
        name: &'v str,
        namespace: usize,
        written: &'v Value,
        item: T,
    }

    let mut all: Vec<Named<T>> = Vec::new();
    for (namespace, maps) in namespaces.enumerate() {
        for map in maps {
            for entry in linker.faults.keep(map.map(example)).unwrap_or_default() {
                let Some(item) = read(linker, &entry.name, &entry.value) else { continue };
                let new = Named { name: &entry.name, namespace, written: &entry.value, item };
                match all.iter_mut().find(|known| known.name == new.name) {
                    None => all.push(new),
                    Some(known) if known.namespace == namespace => *known = new,
                    Some(known) if known.item == new.item => {}
                    Some(known) => {
                        let message = format!(
                            "{:?} is declared differently in {}",
                            new.name,
                            known.written.source().path()
                        );
                        linker.faults.push(
                            entry.name_place.error(message).with_help("make the two agree, or rename one"),
                        );
                    }
                }
            }
        }
    }
    all.into_iter().map(|named| named.item).collect()
}

/// Reports each input that reads an influence map which the brain does not declare.
pub(super) fn check_influence_inputs(inputs: &[Input], maps: &[InfluenceSpec], faults: &mut Diagnostics) {
    // A faulty map is missing from the list, and has been reported already.
    if faults.has_errors() {
        return;
    }
    for input in inputs {
        if let Origin::Measure { measure: Measure::Influence { map, .. }, written } = &input.origin
            && maps.iter().all(|known| known.name != *map)
        {
            let error =
                written.field("map").unwrap_or(written).error(format!("there is no influence map {map:?}"));
            faults.push(match maps {
                [] => error.with_help(format!(
                    "declare it: `influence: {{{map:?}: (radius: 8, shape: Linear(from: 1, to: 0))}}`"
                )),
                _ => error.with_choices(
                    "this brain declares",
                    map,
                    maps.iter().map(|known| known.name.as_str()),
                ),
            });
        }
    }
}

/// Reports each set of places that has the name of some options' `sources`, and each anchor that names either kind.
pub(super) fn check_declared_sets(
    places: &[PlaceSet],
    headers: &[OptionsHeader],
    inputs: &[Input],
    faults: &mut Diagnostics,
) {
    let bringer_of = |name: &str| headers.iter().find(|header| header.sources.as_deref() == Some(name));
    for set in places {
        if let Some(header) = bringer_of(&set.name) {
            let message =
                format!("the places {:?} have the same name as the `sources` of {}", set.name, header.path);
            faults.push(set.written.error(message).with_help("rename one of the two"));
        }
    }

    let of_measures = inputs.iter().filter_map(|input| match &input.origin {
        Origin::Measure { measure, written } => Some((measure.anchor()?, written)),
        _ => None,
    });
    let is_declared = |anchor: &Anchor| {
        let has_places = places.iter().any(|set| set.name == anchor.name);
        anchor.kind.names_a_set() && (has_places || bringer_of(&anchor.name).is_some())
    };
    for (anchor, written) in places.iter().map(|set| (&set.around, &set.written)).chain(of_measures) {
        if is_declared(anchor) {
            let error =
                written.error(format!("{:?} cannot be an anchor, as a file declares that set", anchor.name));
            faults
                .push(error.with_help(
                    "name a set that the game registers, or choose one of these and use `Target`",
                ));
        }
    }
}
