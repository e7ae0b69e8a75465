//! What the stock actions know of animations, which needs none of Bevy's animation crate.

use std::collections::BTreeMap;

use bevy::prelude::*;

use crate::{
    file::choices,
    plugin::link::setup::{quoted_name, warn_of_setup},
};

/// The length in seconds of each of a bot's named clips. It is `None` for a clip that is still loading.
#[derive(Component, Default)]
pub(crate) struct ClipLengths(pub BTreeMap<String, Option<f32>>);

impl ClipLengths {
    /// The length of the clip that an action names. A clip that the bot lacks has no length, and is warned of.
    pub fn find(lengths: Option<&Self>, clip: &str, bot: Entity, commands: &mut Commands) -> Option<f32> {
        if clip.is_empty() {
            return Some(0.0);
        }
        if let Some(length) = lengths.and_then(|lengths| lengths.0.get(clip)) {
            return *length;
        }

        let clip = clip.to_owned();
        commands.queue(move |world: &mut World| {
            let problem =
                format!("{} is to play the animation {clip:?}, which it lacks", quoted_name(world, bot));
            let known = world.get::<Self>(bot).map(|lengths| lengths.0.keys().map(String::as_str));
            let cure = match known {
                Some(known) => choices("its `BotAnimations` has", &clip, known),
                None => "add `GanasAnimationPlugin`, from the feature `animation`, and give the bot a \
                         `BotAnimations` with a clip of that name"
                    .to_owned(),
            };
            warn_of_setup(world, &format!("animation {clip}"), &problem, &cure);
        });
        Some(0.0)
    }
}

/// The clip that an action plays now.
pub(crate) struct ClipCue<'a> {
    pub clip: &'a str,
    /// When it began, in seconds from the start of the run.
    pub since: f32,
}
