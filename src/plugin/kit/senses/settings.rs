//! How often a bot looks, and what it takes no notice of.

use std::time::Duration;

use bevy::prelude::*;

use crate::plugin::{blackboard::Group, kit::kind::Kind};

/// Limits the [`Sight`](super::Sight) and [`Hearing`](super::Hearing) on the same entity. What it leaves out
/// costs no ray.
///
/// ```
/// # use ganas::prelude::*;
/// # use std::time::Duration;
/// let settings = SenseSettings::default()
///     .looking_every(Duration::from_millis(250))
///     .only_kinds(["soldier", "grenade"])
///     .ignoring_own_group();
/// ```
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone, Debug)]
pub struct SenseSettings {
    pub(super) interval: Duration,
    /// With `None`, every kind is noticed.
    kinds: Option<Vec<Kind>>,
    ignores_own_group: bool,
}

impl SenseSettings {
    /// Looks at this interval, and not in every tick. Bots are staggered. What one look finds counts as in
    /// sight until the next. Noises are always heard at once.
    #[must_use]
    pub fn looking_every(self, interval: Duration) -> Self {
        Self { interval, ..self }
    }

    /// Notices only things and noises of these kinds.
    #[must_use]
    pub fn only_kinds<'a>(self, kinds: impl IntoIterator<Item = &'a str>) -> Self {
        Self { kinds: Some(kinds.into_iter().map(Kind::from).collect()), ..self }
    }

    /// Takes no notice of what is in the bot's own [`Group`].
    #[must_use]
    pub fn ignoring_own_group(self) -> Self {
        Self { ignores_own_group: true, ..self }
    }

    /// `other_group` is called only if it matters.
    pub(super) fn accepts<'a>(
        &self,
        kind: &Kind,
        own_group: Option<&Group>,
        other_group: impl FnOnce() -> Option<&'a Group>,
    ) -> bool {
        let is_ignored_friend =
            || self.ignores_own_group && own_group.is_some() && own_group == other_group();
        self.kinds.as_ref().is_none_or(|kinds| kinds.contains(kind)) && !is_ignored_friend()
    }
}
