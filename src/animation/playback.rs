//! Making each bot's player show the clip that its action names. No decision depends on this.

use std::time::Duration;

use bevy::{animation::RepeatAnimation, ecs::query::QueryData, prelude::*};

use super::{Animate, BotAnimations};
use crate::plugin::{Attack, ClipCue, Mover, Run, UseObject};

/// How long one clip takes to fade into the next.
const FADE: Duration = Duration::from_millis(150);

/// What a bot's player was last told.
#[derive(Component, Default)]
pub(super) struct Playback {
    player: Option<Entity>,
    playing: Option<Performance>,
}

/// One playing of a clip.
#[derive(Clone, Copy, PartialEq)]
struct Performance {
    node: AnimationNodeIndex,
    /// The seed of the run that asked for it, which tells one reload from the next.
    run: Option<u64>,
    repeats: bool,
}

/// A performance, and how many seconds of it have passed.
struct Wanted {
    performance: Performance,
    seconds: f32,
}

#[derive(QueryData)]
pub(super) struct Performer {
    entity: Entity,
    animations: &'static BotAnimations,
    animate: Option<(&'static Animate, &'static Run<Animate>)>,
    attack: Option<(&'static Attack, &'static Run<Attack>)>,
    use_object: Option<(&'static UseObject, &'static Run<UseObject>)>,
    mover: Option<&'static Mover>,
}

impl PerformerItem<'_, '_> {
    fn wanted(&self) -> Option<Wanted> {
        let animate = |(action, run): (&Animate, _)| {
            self.cued(ClipCue { clip: &action.clip, since: 0.0 }, run, action.repeat)
        };
        (self.animate.and_then(animate))
            .or_else(|| self.attack.and_then(|(action, run)| self.cued(action.cue()?, run, false)))
            .or_else(|| self.use_object.and_then(|(action, run)| self.cued(action.cue()?, run, true)))
            .or_else(|| self.between_actions())
    }

    fn cued<A: Component>(&self, cue: ClipCue, run: &Run<A>, repeats: bool) -> Option<Wanted> {
        let performance =
            Performance { node: self.animations.node(cue.clip)?, run: Some(run.seed()), repeats };
        Some(Wanted { performance, seconds: run.elapsed().as_secs_f32() - cue.since })
    }

    fn between_actions(&self) -> Option<Wanted> {
        let is_moving = self.mover.is_some_and(|mover| mover.destination().is_some());
        let moving = self.animations.node("move").filter(|_| is_moving);
        let node = moving.or_else(|| self.animations.node("idle"))?;
        Some(Wanted { performance: Performance { node, run: None, repeats: true }, seconds: 0.0 })
    }
}

pub(super) fn play_clips(
    mut commands: Commands,
    mut bots: Query<(Performer, &mut Playback)>,
    children: Query<&Children>,
    mut players: Query<(&mut AnimationPlayer, Option<&mut AnimationTransitions>)>,
) {
    for (bot, mut playback) in &mut bots {
        if !playback.player.is_some_and(|player| players.contains(player)) {
            let mut parts = std::iter::once(bot.entity).chain(children.iter_descendants(bot.entity));
            *playback = Playback { player: parts.find(|part| players.contains(*part)), playing: None };
        }
        let Some(entity) = playback.player else { continue };
        let Ok((mut player, transitions)) = players.get_mut(entity) else { continue };
        let Some(mut transitions) = transitions else {
            commands.entity(entity).try_insert(AnimationTransitions::new());
            continue;
        };

        let wanted = bot.wanted();
        let performance = wanted.as_ref().map(|wanted| wanted.performance);
        if performance == playback.playing {
            continue;
        }
        if let Some(Wanted { performance, seconds }) = wanted {
            let repeat = if performance.repeats { RepeatAnimation::Forever } else { RepeatAnimation::Never };
            transitions
                .play(&mut player, performance.node, FADE)
                .set_repeat(repeat)
                .set_seek_time(seconds.max(0.0));
        } else if let Some(old) = playback.playing {
            player.stop(old.node);
        }
        playback.playing = performance;
    }
}
