//! The recent decisions of some bots, kept whole so that any of them can be explained later.

mod recording;

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;

use super::{bot::Bot, inputs::pins::Pins};
use crate::{
    brain::NodeKey,
    controller::{Dither, Inspection, find_dithering},
    file::Diagnostics,
    tree::TreeState,
};

/// How long a bot's decisions are kept.
pub(crate) const HISTORY_LENGTH: Duration = Duration::from_secs(60);
/// The most that one bot's decisions may weigh, which is about 5 MB. Past it, the oldest are dropped early.
const MAX_WEIGHT: usize = 100_000;
/// What a decision weighs besides its nodes and its inputs.
const OWN_WEIGHT: usize = 14;

/// Insert this resource, and [watch](Self::watch) bots, to keep their last minute of decisions.
///
/// The editor inserts one while it is open. A game without the editor can keep its own, and save it
/// with a bug report.
#[derive(Resource, Debug, Default)]
pub struct History {
    /// A track for each watched bot. The bot that was asked for longest ago comes first.
    pub(crate) tracks: Vec<Track>,
    /// The time of the latest tick.
    pub(crate) now: Duration,
}

/// One bot's recent decisions, oldest first.
#[derive(Debug)]
pub(crate) struct Track {
    pub bot: Entity,
    pub name: String,
    pub moments: VecDeque<Moment>,
    /// The sum of the decisions' weights.
    weight: usize,
}

/// A decision, with the bot's state as it was just before.
#[derive(Debug)]
pub(crate) struct Moment {
    pub inspection: Inspection,
    /// The time of the last tick in which this was still the bot's latest decision.
    pub until: Duration,
    pub activity: Option<String>,
    /// The winner's tree, after its tick.
    pub tree: Option<TreeState>,
    /// The same for the later layers, each after the key of its node.
    pub layer_trees: Vec<(NodeKey, TreeState)>,
    /// Some of its inputs were the designer's, and not the game's.
    pub is_pinned: bool,
}

impl Moment {
    pub fn time(&self) -> Duration {
        self.inspection.now
    }

    /// An estimate of its size in memory.
    fn weight(&self) -> usize {
        OWN_WEIGHT + self.inspection.brain().nodes().len() + self.inspection.inputs().size() / 4
    }
}

impl Track {
    fn new(bot: Entity, name: String) -> Self {
        Self { bot, name, moments: VecDeque::new(), weight: 0 }
    }

    fn push(&mut self, moment: Moment) {
        self.weight += moment.weight();
        self.moments.push_back(moment);
    }

    fn forget_before(&mut self, time: Duration) {
        while let Some(old) =
            self.moments.pop_front_if(|first| first.until < time || self.weight > MAX_WEIGHT)
        {
            self.weight -= old.weight();
        }
    }

    /// The latest decision that was made by a time, or else the first.
    pub fn at(&self, time: Duration) -> Option<&Moment> {
        let made_by_then = self.moments.partition_point(|moment| moment.time() <= time);
        self.moments.get(made_by_then.saturating_sub(1))
    }

    /// The dithering since the brain was last edited or an input was pinned, so that a fix shows at once.
    pub fn dithering(&self) -> Vec<BotDither> {
        let Some(brain) = self.moments.back().map(|last| last.inspection.brain()) else { return Vec::new() };
        let is_comparable =
            |moment: &&Moment| !moment.is_pinned && moment.inspection.brain().is_same_as(brain);
        let first = self.moments.len() - self.moments.iter().rev().take_while(is_comparable).count();
        let dithers = find_dithering(brain, self.moments.range(first..).map(|moment| &moment.inspection));
        dithers.into_iter().map(|dither| BotDither { dither, bot: self.name.clone() }).collect()
    }
}

/// Dithering, with the name of the bot that it was seen in.
pub(crate) struct BotDither {
    pub dither: Dither,
    pub bot: String,
}

impl BotDither {
    /// Keeps one of each pair of nodes: that which needs the most momentum.
    pub fn worst_of(mut all: Vec<Self>) -> Vec<Self> {
        let momentum = |found: &Self| found.dither.momentum().unwrap_or(0.0);
        all.sort_by(|a, b| a.dither.pair().cmp(&b.dither.pair()).then(momentum(b).total_cmp(&momentum(a))));
        all.dedup_by(|a, b| a.dither.pair() == b.dither.pair());
        all
    }
}

impl History {
    /// The most bots that are watched at once.
    pub const MAX_BOTS: usize = 24;

    /// Keeps a bot's decisions from now on. With too many, the one that was asked for longest ago is dropped.
    pub fn watch(&mut self, bot: Entity) {
        let known = self.tracks.iter().position(|track| track.bot == bot);
        let track =
            known.map_or_else(|| Track::new(bot, String::new()), |position| self.tracks.remove(position));
        self.tracks.push(track);
        self.tracks.drain(..self.tracks.len().saturating_sub(Self::MAX_BOTS));
    }

    /// Forgets all bots and decisions, as when a level starts over.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Forgets what came after a time to which the game has gone back.
    pub(crate) fn forget_after(&mut self, time: Duration) {
        self.now = self.now.min(time);
        for track in &mut self.tracks {
            while let Some(later) = track.moments.pop_back_if(|last| last.time() > time) {
                track.weight -= later.weight();
            }
            if let Some(last) = track.moments.back_mut() {
                last.until = last.until.min(time);
            }
        }
    }

    /// A bot's decisions, oldest first.
    pub fn decisions(&self, bot: Entity) -> impl Iterator<Item = &Inspection> {
        self.track(bot).into_iter().flat_map(|track| &track.moments).map(|moment| &moment.inspection)
    }

    /// A warning for each two nodes that keep taking turns, with what would stop them.
    pub fn dithering(&self) -> Diagnostics {
        let mut findings = Diagnostics::default();
        for BotDither { dither, bot } in self.dithers() {
            findings.push(dither.finding(&bot));
        }
        findings
    }

    /// Each dithering pair once, with the bot that needs the most momentum.
    pub(crate) fn dithers(&self) -> Vec<BotDither> {
        BotDither::worst_of(self.tracks.iter().flat_map(Track::dithering).collect())
    }

    pub(crate) fn track(&self, bot: Entity) -> Option<&Track> {
        self.tracks.iter().find(|track| track.bot == bot)
    }
}

/// A bot's `Name`, or else its entity's index.
pub(crate) fn name_of(world: &World, bot: Entity) -> String {
    world.get::<Name>(bot).map_or_else(|| format!("bot {}", bot.index()), Name::to_string)
}

/// Adds some decisions of watched bots to the history, if there is one.
pub(crate) fn record(
    world: &mut World,
    decisions: impl Iterator<Item = (Entity, Inspection)>,
    now: Duration,
) {
    world.try_resource_scope(|world, mut history: Mut<History>| {
        // The game has set its clock back, as at a restart.
        if now < history.now {
            for track in &mut history.tracks {
                track.forget_before(Duration::MAX);
            }
        }
        history.now = now;
        for (bot, inspection) in decisions {
            let Some(track) = history.tracks.iter_mut().find(|track| track.bot == bot) else { continue };
            if track.moments.is_empty() {
                track.name = name_of(world, bot);
            }
            let is_pinned = world.get_resource::<Pins>().is_some_and(|pins| pins.holds(bot));
            track.push(Moment {
                inspection,
                until: now,
                activity: None,
                tree: None,
                layer_trees: Vec::new(),
                is_pinned,
            });
        }
    });
}

/// Records what came of this tick's decisions, and forgets old ones.
pub(crate) fn finish_tick(world: &mut World, now: Duration) {
    world.try_resource_scope(|world, mut history: Mut<History>| {
        history.now = history.now.max(now);
        history.tracks.retain_mut(|track| {
            if let Some(bot) = world.get::<Bot>(track.bot).filter(|bot| bot.state.bound.is_some()) {
                for moment in track.moments.iter_mut().rev().take_while(|moment| moment.time() == now) {
                    moment.activity = bot.activity().map(str::to_owned);
                    moment.tree = bot.node().and_then(|node| bot.state.run_state.tree(node)).cloned();
                    let first = bot.node().map(|node| node.key);
                    moment.layer_trees = bot.running_trees().filter(|(key, _)| Some(*key) != first).collect();
                }
                if let Some(last) = track.moments.back_mut() {
                    last.until = now;
                }
            }
            track.forget_before(now.saturating_sub(HISTORY_LENGTH));
            !track.moments.is_empty() || world.get_entity(track.bot).is_ok()
        });
    });
}
