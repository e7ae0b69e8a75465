//! Stock actions that play an animation and wait for its end.
//!
//! ```no_run
//! # use bevy::prelude::*;
//! # use ganas::prelude::*;
//! # fn spawn(mut commands: Commands, brain: Handle<BrainFile>, idle: AnimationNodeIndex, reload: AnimationNodeIndex) {
//! let clips = BotAnimations::default().with("idle", idle).with("reload", reload);
//! commands.spawn((Bot::new(brain), clips));
//! # }
//! ```

mod playback;

use std::collections::BTreeMap;

use bevy::{app::AnimationSystems, prelude::*};

use crate::plugin::{ClipLengths, GanasApp, GanasSystems, Run, SetupMistake, bot_schedule};

/// How many seconds a clip may take to load, before `animate` fails and a warning is given.
const PATIENCE_SECONDS: f32 = 5.0;

const NO_PLAYER: SetupMistake = SetupMistake {
    problem: "has `BotAnimations`, but its clips are not there to play",
    cure: "put an `AnimationPlayer` and an `AnimationGraphHandle` on the bot or on a descendant, and name only \
           that graph's clip nodes",
};

/// Adds the action `animate`, and plays the clips that bots' actions name. Add it after
/// [`GanasPlugin`](crate::plugin::GanasPlugin).
///
/// An action ends by the clip's length on the bots' clock, and not by the player. So it ends in the same tick at
/// any frame rate, with no window, and after a rollback.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GanasAnimationPlugin;

impl Plugin for GanasAnimationPlugin {
    fn build(&self, app: &mut App) {
        let schedule = bot_schedule(app);
        app.register_type::<BotAnimations>()
            .add_action::<Animate>("animate")
            .add_systems(
                schedule,
                measure_clips.in_set(GanasSystems::Sense).ambiguous_with(GanasSystems::Sense),
            )
            .add_systems(schedule, animate.in_set(GanasSystems::Act).ambiguous_with(GanasSystems::Act))
            .add_systems(PostUpdate, playback::play_clips.before(AnimationSystems));
    }
}

/// Names the clips of a bot's animation graph, for its brain to use.
///
/// The `AnimationPlayer` may be on the bot or on any descendant, as in a glTF scene. When no action plays a clip,
/// the one named `move` repeats while the bot has a destination, and the one named `idle` otherwise.
#[derive(Component, Reflect, Clone, Debug, Default)]
#[reflect(Component, Default, Clone, Debug)]
#[require(ClipLengths, LoadingSeconds, playback::Playback)]
pub struct BotAnimations {
    /// The index of each name's node in the graph.
    nodes: BTreeMap<String, usize>,
}

impl BotAnimations {
    /// Gives a clip node of the graph a name.
    #[must_use]
    pub fn with(mut self, name: &str, node: AnimationNodeIndex) -> Self {
        self.nodes.insert(name.to_owned(), node.index());
        self
    }

    fn node(&self, name: &str) -> Option<AnimationNodeIndex> {
        self.nodes.get(name).copied().map(AnimationNodeIndex::new)
    }
}

/// The action `animate`. It plays a clip, and succeeds at its end.
#[derive(Component, Reflect, Debug, Default)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub struct Animate {
    /// The clip's name in the bot's [`BotAnimations`].
    pub clip: String,
    /// Whether it plays until the action is stopped.
    pub repeat: bool,
}

fn animate(
    mut commands: Commands,
    mut bots: Query<(Entity, &Animate, &mut Run<Animate>, Option<&ClipLengths>)>,
) {
    for (bot, action, mut run, lengths) in &mut bots {
        match ClipLengths::find(lengths, &action.clip, bot, &mut commands) {
            Some(seconds) if !action.repeat && run.has_lasted(seconds) => run.succeed(),
            None if run.has_lasted(PATIENCE_SECONDS) => run.fail(),
            _ => {}
        }
    }
}

/// For how long some of a bot's clips have been missing.
#[derive(Component, Default)]
struct LoadingSeconds(f32);

/// Notes the length of each bot's clips, once they have loaded.
fn measure_clips(
    mut commands: Commands,
    time: Res<Time>,
    mut bots: Query<(Entity, Ref<BotAnimations>, &mut ClipLengths, &mut LoadingSeconds)>,
    children: Query<&Children>,
    players: Query<&AnimationGraphHandle, With<AnimationPlayer>>,
    graphs: Option<Res<Assets<AnimationGraph>>>,
    clips: Option<Res<Assets<AnimationClip>>>,
) {
    let have_clips_changed = clips.as_ref().is_some_and(Res::is_changed);
    for (bot, animations, mut lengths, mut loading) in &mut bots {
        if !have_clips_changed && !animations.is_changed() && lengths.0.values().all(Option::is_some) {
            continue;
        }
        let mut parts = std::iter::once(bot).chain(children.iter_descendants(bot));
        let handle = parts.find_map(|part| players.get(part).ok());
        let graph = handle.zip(graphs.as_ref()).and_then(|(handle, graphs)| graphs.get(&handle.0));
        let length = |name: &str| match &graph?.get(animations.node(name)?)?.node_type {
            AnimationNodeType::Clip(clip) => Some(clips.as_ref()?.get(clip)?.duration()),
            _ => None,
        };
        lengths.0 = animations.nodes.keys().map(|name| (name.clone(), length(name))).collect();

        let is_loading = lengths.0.values().any(Option::is_none);
        loading.0 = if is_loading { loading.0 + time.delta_secs() } else { 0.0 };
        if loading.0 > PATIENCE_SECONDS {
            commands.queue(NO_PLAYER.on(bot));
            loading.0 = 0.0;
        }
    }
}
