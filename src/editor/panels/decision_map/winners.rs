//! Decides the cells of the decision map, a band of rows in each frame.

use std::{mem, ops::Range, time::Duration};

use bevy::prelude::Entity;

use super::{MapAxes, View};
use crate::{
    brain::{LayerId, Node},
    controller::{Controller, Inputs, Inspection},
};

/// While only the bot's inputs change, a map is decided over this long.
const SECONDS_PER_MAP: f32 = 0.2;

/// What a map is of, apart from the brain and the values of its inputs.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Layout {
    pub bot: Entity,
    pub layer: LayerId,
    pub axes: MapAxes,
    pub columns: usize,
    pub rows: usize,
}

/// The winner in each cell, row by row from the top.
#[derive(Default)]
pub(crate) struct Winners {
    shown: Vec<Option<usize>>,
    next: Option<UnfinishedMap>,
}

/// All its rows are decided from one decision, so that the map shows no seam.
struct UnfinishedMap {
    layout: Layout,
    inspection: Inspection,
    cells: Vec<Option<usize>>,
}

impl Winners {
    /// Does one frame's work, and returns the latest whole map. An edit or another layout shows at once.
    pub(super) fn update(&mut self, view: &View, layout: Layout, frame_seconds: f32) -> &[Option<usize>] {
        let start = || UnfinishedMap { layout, inspection: view.inspection().clone(), cells: Vec::new() };
        let under_way = self
            .next
            .take()
            .filter(|map| map.layout == layout && map.inspection.brain().is_same_as(view.brain()));
        let share = if under_way.is_some() { (frame_seconds / SECONDS_PER_MAP).min(1.0) } else { 1.0 };
        let band = (share * layout.rows as f32).ceil() as usize;
        let mut map = under_way.unwrap_or_else(start);

        let first_row = map.cells.len() / layout.columns;
        let rows = first_row..layout.rows.min(first_row + band);
        map.cells.extend(decide_rows(&map.inspection, view.node(), layout, rows.clone()));
        if rows.end == layout.rows {
            self.shown = mem::replace(&mut map, start()).cells;
        }
        self.next = Some(map);
        &self.shown
    }
}

/// Decides each cell of some rows as if it were a bot.
fn decide_rows(
    inspection: &Inspection,
    layer: &Node,
    layout: Layout,
    rows: Range<usize>,
) -> Vec<Option<usize>> {
    let Layout { axes, columns, .. } = layout;
    let brain = inspection.brain();
    let present = inspection.inputs();
    let cells = columns * rows.len();
    let mut inputs = Inputs::new(brain, cells);
    for cell in 0..cells {
        for set in 0..brain.0.sets.len() {
            for row in present.rows(0, set) {
                inputs.offer_in(cell, set, present.key(set, row));
            }
        }
    }

    for index in 0..brain.inputs().len() {
        let range = inspection.range_of(index).rising();
        let values = present.values(index);
        for (cell, chunk) in inputs.values_mut(index).chunks_mut(values.len().max(1)).enumerate() {
            if index == axes.across {
                chunk.fill(range.at(((cell % columns) as f32 + 0.5) / columns as f32));
            } else if index == axes.up {
                let row = rows.start + cell / columns;
                chunk.fill(range.at(1.0 - (row as f32 + 0.5) / layout.rows as f32));
            } else {
                chunk.copy_from_slice(values);
            }
        }
    }

    // A commitment or a rest would make the whole plane one colour while it lasted.
    let mut states = vec![inspection.state.with_action_ended(); cells];
    let far_future = Duration::MAX / 2;
    let mut controller = Controller::default();
    controller.decide(&inputs, &mut states, far_future);
    controller.decisions_in(layer).iter().map(|decision| decision.node.map(|node| node as usize)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{brain::Brain, controller::RunState};

    #[test]
    fn bands_of_rows_make_up_the_whole_map() {
        let brain = Brain::load("brains/red.brain.ron").unwrap();
        let inspection = Inspection::new(&Inputs::new(&brain, 1), 0, &RunState::new(0), Duration::ZERO);
        let node = &brain.nodes()[0];
        let axes = MapAxes { across: 0, up: 1 };
        let layout = Layout { bot: Entity::PLACEHOLDER, layer: node.layer, axes, columns: 20, rows: 10 };

        let whole = decide_rows(&inspection, node, layout, 0..10);
        let bands = [0..3, 3..9, 9..10].map(|rows| decide_rows(&inspection, node, layout, rows));
        assert_ne!(whole[..20], whole[180..]);
        assert_eq!(bands.concat(), whole);
    }
}
