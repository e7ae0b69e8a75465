//! What sets one bot apart from the others that share its brain.

use serde::{Deserialize, Serialize};

use crate::brain::NodeKey;

/// A bot's own modifiers, and the nodes that it has switched off, by path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Personality(Vec<NodeSetting>);

/// One bot's own settings for one node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Leaning")]
struct NodeSetting {
    path: String,
    key: NodeKey,
    modifier: f32,
    active: bool,
}

impl Personality {
    pub(crate) const NONE: Self = Self(Vec::new());

    /// Sets the number that is added to a node's value for this bot. It is kept finite, so that it can be
    /// saved: NaN is the lowest.
    pub fn set_modifier(&mut self, path: &str, modifier: f32) {
        self.setting_mut(path).modifier =
            if modifier.is_nan() { f32::MIN } else { modifier.clamp(f32::MIN, f32::MAX) };
    }

    /// Switches a node off for this bot, or on again. A node that is off in the brain stays off.
    pub fn set_active(&mut self, path: &str, active: bool) {
        self.setting_mut(path).active = active;
    }

    /// The bot's own modifier for a node.
    pub fn modifier(&self, path: &str) -> f32 {
        self.modifier_of(NodeKey::of(path))
    }

    /// Whether the bot has left a node on.
    pub fn is_active(&self, path: &str) -> bool {
        self.is_on(NodeKey::of(path))
    }

    /// The paths of the nodes that it has settings for.
    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|setting| setting.path.as_str())
    }

    /// The key of each node that it has settings for, with its modifier unless it is switched off.
    pub(super) fn settings(&self) -> impl Iterator<Item = (NodeKey, Option<f32>)> {
        self.0.iter().map(|setting| (setting.key, setting.active.then_some(setting.modifier)))
    }

    /// The bot's own modifier for a node, or 0.
    #[inline]
    pub(crate) fn modifier_of(&self, key: NodeKey) -> f32 {
        self.find(key).map_or(0.0, |setting| setting.modifier)
    }

    /// Whether the bot has left a node on.
    #[inline]
    pub(crate) fn is_on(&self, key: NodeKey) -> bool {
        self.find(key).is_none_or(|setting| setting.active)
    }

    #[inline]
    fn find(&self, key: NodeKey) -> Option<&NodeSetting> {
        self.0.iter().find(|setting| setting.key == key)
    }

    fn setting_mut(&mut self, path: &str) -> &mut NodeSetting {
        let position = self.0.iter().position(|setting| setting.path == path).unwrap_or_else(|| {
            self.0.push(NodeSetting {
                path: path.to_owned(),
                key: NodeKey::of(path),
                modifier: 0.0,
                active: true,
            });
            self.0.len() - 1
        });
        &mut self.0[position]
    }
}
