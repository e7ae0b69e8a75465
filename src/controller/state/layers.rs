//! The running nodes and the state machines of each layer. The first layer's are stored apart, as most bots have no other.

use serde::{Deserialize, Serialize};

use super::{Choice, Machines, Path, RunState, Step};
use crate::brain::{Brain, LayerId, NodeKey};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct LayerPath {
    top: NodeKey,
    pub path: Path,
    pub machines: Machines,
}

impl LayerPath {
    pub fn id(&self) -> LayerId {
        LayerId(Some(self.top))
    }
}

/// One layer's part of a decision, which holds the winning paths of all layers end to end.
#[inline]
pub(crate) fn path_in<'a>(brain: &Brain, won: &'a [Choice], layer: LayerId) -> &'a [Choice] {
    if !brain.has_layers() && layer == LayerId::FIRST {
        return won;
    }
    let layer_of = |choice: &Choice| brain.nodes()[choice.node].layer;
    let mut paths = won.chunk_by(|a, b| layer_of(a) == layer_of(b));
    paths.find(|path| layer_of(&path[0]) == layer).unwrap_or_default()
}

impl RunState {
    #[inline]
    pub(super) fn path_of(&self, layer: LayerId) -> &[Step] {
        match layer.0 {
            None => &self.path,
            Some(top) => self.later_layer(top).map_or(&[], |layer| &layer.path),
        }
    }

    #[inline]
    pub(super) fn path_mut(&mut self, layer: LayerId) -> &mut Path {
        match layer.0 {
            None => &mut self.path,
            Some(top) => &mut self.later_layer_mut(top).path,
        }
    }

    pub(super) fn paths(&self) -> impl Iterator<Item = (LayerId, &Path)> {
        let later = self.extras.iter().flat_map(|extras| &extras.layers);
        [(LayerId::FIRST, &self.path)].into_iter().chain(later.map(|layer| (layer.id(), &layer.path)))
    }

    pub(crate) fn machines(&self, layer: LayerId) -> Option<&Machines> {
        match layer.0 {
            None => Some(&self.extras.as_ref()?.machines),
            Some(top) => Some(&self.later_layer(top)?.machines),
        }
    }

    pub(super) fn machines_mut(&mut self, layer: LayerId) -> &mut Machines {
        match layer.0 {
            None => &mut self.extras.get_or_insert_default().machines,
            Some(top) => &mut self.later_layer_mut(top).machines,
        }
    }

    fn later_layer(&self, top: NodeKey) -> Option<&LayerPath> {
        self.extras.as_ref()?.layers.iter().find(|layer| layer.top == top)
    }

    fn later_layer_mut(&mut self, top: NodeKey) -> &mut LayerPath {
        let layers = &mut self.extras.get_or_insert_default().layers;
        let position = layers.iter().position(|layer| layer.top == top).unwrap_or_else(|| {
            layers.push(LayerPath { top, path: Path::new(), machines: Machines::default() });
            layers.len() - 1
        });
        &mut layers[position]
    }
}
