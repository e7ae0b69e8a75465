//! What the panels show in one frame: the selected bot, decision, node and curve.

pub(crate) mod playback;
pub(crate) mod sweep;

use bevy::prelude::*;

use self::{playback::Playback, sweep::Sweep};
use crate::{
    brain::{Brain, Node, Pick},
    controller::{Explanation, Inspection},
    plugin::{Bot, Brains, Moment, Pins, inspect, name_of},
    score::{CurveTerm, Score},
    tree::TreeState,
};

/// More dots than this would hide the curve.
const MAX_DOTS: usize = 16;
const MAX_LISTED: usize = 200;

#[derive(Default)]
pub(crate) struct Selection {
    pub bot: Option<Entity>,
    /// A path, so that it holds across edits and from one bot to the next.
    pub node: String,
    /// A position among the node's curves and constants.
    part: usize,
    pub key: Option<usize>,
    /// A row of the node's tree.
    pub tree_row: Option<usize>,
    pub side: Side,
    /// `None` shows the tree that the bot is running, if it is; and otherwise the curve.
    pub below: Option<Below>,
    /// The inputs of the decision map.
    pub axes: [String; 2],
    /// The node was not selected by a click on it, and so may be out of sight.
    pub wants_scroll: bool,
    /// The name being typed for a new brain.
    pub new_name: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Side {
    #[default]
    Why,
    Build,
    Teach,
    Lint,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Below {
    Curve,
    Tree,
    States,
    Map,
}

impl Selection {
    pub fn select_bot(&mut self, bot: Entity) {
        if self.bot.replace(bot) != Some(bot) {
            self.key = None;
            self.tree_row = None;
            self.wants_scroll = true;
            self.below = self.below.filter(|below| matches!(below, Below::Map | Below::States));
        }
    }

    /// The decision map and the state diagram stay, since they are about all nodes.
    pub fn select_node(&mut self, node: &str) {
        let map = self.below.filter(|below| matches!(below, Below::Map | Below::States));
        self.select_part(node, 0);
        self.below = map.or(self.below);
    }

    pub fn select_part(&mut self, node: &str, part: usize) {
        self.below = Some(Below::Curve);
        self.tree_row = None;
        if (self.node.as_str(), self.part) != (node, part) {
            (self.node, self.part, self.key, self.wants_scroll) =
                (node.to_owned(), part, None, self.node != node);
        }
    }

    pub fn select_tree(&mut self, node: &str, row: Option<usize>) {
        self.select_part(node, 0);
        self.below = Some(Below::Tree);
        self.tree_row = row;
    }
}

/// The bots by name, with those that are gone but whose decisions are still kept. Of a crowd, the oldest and the selected one.
pub(crate) fn list_bots(
    world: &mut World,
    playback: &Playback,
    selected: Option<Entity>,
) -> Vec<(Entity, String)> {
    let mut query = world.query_filtered::<Entity, With<Bot>>();
    let is_live = playback.recording.is_none();
    let mut live: Vec<Entity> = query.iter(world).filter(|_| is_live).collect();
    if live.len() > MAX_LISTED {
        live.select_nth_unstable_by_key(MAX_LISTED, |bot| (Some(*bot) != selected, bot.index_u32()));
    }
    let mut bots: Vec<(Entity, String)> =
        live.into_iter().take(MAX_LISTED).map(|bot| (bot, name_of(world, bot))).collect();
    let tracks = playback.history(world).into_iter().flat_map(|history| &history.tracks);
    let gone = tracks
        .filter(|track| !(track.moments.is_empty() || is_live && world.get::<Bot>(track.bot).is_some()));
    bots.extend(gone.map(|track| (track.bot, track.name.clone())));
    // Shorter first, so that bot 2 comes before bot 10.
    let order = |name: &str| {
        (name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(), name.len(), name.to_owned())
    };
    bots.sort_by_cached_key(|(bot, name)| (order(name), *bot));
    bots
}

/// The brain that a bot runs on now, or would if it were still there.
pub(crate) fn present_brain<'w>(world: &'w World, bot: Entity, last: &Moment) -> Option<&'w Brain> {
    let brains = world.resource::<Brains>();
    world
        .get::<Bot>(bot)
        .map_or_else(|| brains.by_path(last.inspection.brain().path()), |bot| brains.get(bot.brain()))
}

/// A past decision, as it would go with a brain and the bot's personality as they are now.
pub(crate) fn retaken(world: &World, bot: Entity, moment: &Moment, brain: &Brain) -> Inspection {
    let mut state = moment.inspection.state.clone();
    if let Some(bot) = world.get::<Bot>(bot) {
        state.personality_mut().clone_from(bot.personality());
    }
    Inspection::of(moment.inspection.inputs().extract(0, brain), state, moment.time())
}

/// One bot's decision at the time that is shown.
pub(crate) struct Glimpse {
    pub inspection: Inspection,
    pub activity: Option<String>,
    pub tree_state: Option<TreeState>,
    /// It is a past decision, and the brain or the personality has been edited since.
    pub is_outdated: bool,
    /// It shows files that are not the ones in use, so nothing in it can be edited.
    pub is_read_only: bool,
}

impl Glimpse {
    pub fn of(world: &mut World, playback: &Playback, bot: Entity) -> Option<Self> {
        let is_recorded = playback.recording.is_some();
        let track = playback.history(world).and_then(|history| history.track(bot));
        let moment = match playback.time {
            Some(time) => track.and_then(|track| track.at(time)),
            None => track
                .and_then(|track| track.moments.back())
                .filter(|_| is_recorded || world.get::<Bot>(bot).is_none()),
        };
        let Some(moment) = moment else {
            let inspection = inspect(world, bot).filter(|_| !is_recorded)?;
            let component = world.get::<Bot>(bot)?;
            let tree_state = component.node().and_then(|node| inspection.state.tree(node)).cloned();
            return Some(Self {
                activity: component.activity().map(str::to_owned),
                inspection,
                tree_state,
                is_outdated: false,
                is_read_only: false,
            });
        };
        let then = &moment.inspection;
        let now = present_brain(world, bot, moment)
            .filter(|_| !is_recorded)
            .map(|brain| retaken(world, bot, moment, brain));
        let is_outdated =
            now.as_ref().is_some_and(|now| !now.brain().is_same_as(then.brain()) || now.state != then.state);
        let shown = now.filter(|_| !(is_outdated && playback.time.is_some() && playback.shows_as_it_was));
        let is_read_only = shown.is_none();
        let mut inspection = shown.unwrap_or_else(|| then.clone());
        if let Some(pins) = world.get_resource::<Pins>().filter(|pins| pins.holds(bot)) {
            let mut inputs = inspection.inputs().clone();
            pins.apply(&[bot], &mut inputs);
            inspection = Inspection::of(inputs, inspection.state, inspection.now);
        }
        Some(Self {
            inspection,
            activity: moment.activity.clone(),
            tree_state: moment.tree.clone(),
            is_outdated,
            is_read_only,
        })
    }
}

pub(crate) struct View {
    pub bot: Entity,
    pub glimpse: Glimpse,
    /// The selection's node at the start of the frame.
    pub selected: String,
    node: usize,
    pub part: usize,
    pub below: Below,
    /// The node whose tree is shown, when one is.
    tree: Option<usize>,
    pub tree_row: Option<usize>,
    /// The row of a tree's option, if it is that option's score which is shown and not the node's.
    pub option: Option<usize>,
    /// For a curve: who would win along its input.
    pub sweep: Option<Sweep>,
    /// Each bot that uses the curve, with its place along it. The selected bot comes first.
    pub dots: Vec<(Entity, String, f32)>,
}

impl View {
    pub fn of(
        world: &mut World,
        bots: &[(Entity, String)],
        selection: &mut Selection,
        playback: &Playback,
    ) -> Option<Self> {
        let is_there = |bot: Entity| {
            bots.iter().any(|(listed, _)| *listed == bot)
                || playback.recording.is_none() && world.get_entity(bot).is_ok()
        };
        if !selection.bot.is_some_and(is_there) {
            selection.select_bot(bots.first()?.0);
        }
        let bot = selection.bot?;
        let glimpse = Glimpse::of(world, playback, bot)?;
        let brain = glimpse.inspection.brain();
        let explanation = glimpse.inspection.explanation();
        let with_a_curve = || brain.nodes().iter().find(|node| node.score.curves().next().is_some());
        let node = brain.node(&selection.node).or_else(with_a_curve).or(brain.nodes().first())?;

        let tree_row = selection.tree_row.and_then(|row| Some(row.min(node.tree()?.rows.len() - 1)));
        let option =
            tree_row.filter(|row| node.tree().is_some_and(|tree| tree.rows[*row].kind.score().is_some()));
        let running = explanation.winner().filter(|winner| winner.tree().is_some());
        let chosen = Some(node).filter(|node| node.tree().is_some() && selection.below == Some(Below::Tree));
        let tree = chosen.or(running).or_else(|| brain.nodes().iter().find(|node| node.tree().is_some()));
        let is_a_bare_state =
            brain.scope_of(node).pick == Pick::Machine && matches!(node.score, Score::Constant(_, None));
        let is_a_stranger = brain.0.has_machines && brain.node(&selection.node).is_none();
        let below = match selection.below {
            Some(Below::Curve) if option.is_some() => Below::Curve,
            _ if brain.is_a_tree_alone() => Below::Tree,
            Some(Below::Tree) if tree.is_none() => Below::Curve,
            Some(Below::States) if !brain.0.has_machines => Below::Curve,
            Some(Below::Curve) if is_a_bare_state || is_a_stranger => Below::States,
            Some(below) => below,
            None if brain.0.has_machines => Below::States,
            None if running.is_some() => Below::Tree,
            None => Below::Curve,
        };

        let (node, tree) = (node.index, tree.map(|node| node.index));
        let mut view = Self {
            bot,
            glimpse,
            selected: selection.node.clone(),
            node,
            part: 0,
            below,
            tree,
            tree_row,
            option,
            sweep: None,
            dots: Vec::new(),
        };
        view.part = selection.part.min(view.score().leaves().len() - 1);
        if let (Score::Curve(term), Below::Curve | Below::Map) = (view.leaf().clone(), below) {
            view.sweep =
                view.option.is_none().then(|| Sweep::along(view.inspection(), view.node(), &term)).flatten();
            view.place_dots(world, bots, playback, &term);
        }
        Some(view)
    }

    fn place_dots(
        &mut self,
        world: &mut World,
        bots: &[(Entity, String)],
        playback: &Playback,
        term: &CurveTerm,
    ) {
        let own = bots
            .iter()
            .find(|(bot, _)| *bot == self.bot)
            .zip(self.inspection().reading(self.node(), term.input));
        self.dots.extend(own.map(|((bot, name), input)| (*bot, name.clone(), term.range.normalise(input))));
        let others = bots.iter().filter(|(other, _)| {
            *other != self.bot && (playback.recording.is_some() || may_use(world, *other, term))
        });
        for (other, name) in others.take(MAX_DOTS).collect::<Vec<_>>() {
            let share =
                Glimpse::of(world, playback, *other).and_then(|glimpse| share_on(&glimpse.inspection, term));
            self.dots.extend(share.map(|share| (*other, name.clone(), share)));
        }
        self.dots.retain(|(.., share)| !share.is_nan());
    }

    pub fn inspection(&self) -> &Inspection {
        &self.glimpse.inspection
    }

    pub fn brain(&self) -> &Brain {
        self.inspection().brain()
    }

    pub fn explanation(&self) -> &Explanation {
        self.inspection().explanation()
    }

    pub fn node(&self) -> &Node {
        &self.brain().nodes()[self.node]
    }

    /// The node whose tree the tree panel shows.
    pub fn tree(&self) -> Option<&Node> {
        Some(&self.brain().nodes()[self.tree?])
    }

    fn score(&self) -> &Score {
        let option = self.option.zip(self.node().tree()).and_then(|(row, tree)| tree.rows[row].kind.score());
        option.unwrap_or(&self.node().score)
    }

    /// The selected curve or constant.
    pub fn leaf(&self) -> &Score {
        self.score().leaves()[self.part]
    }
}

fn may_use(world: &World, bot: Entity, curve: &CurveTerm) -> bool {
    let brain = world.get::<Bot>(bot).and_then(|bot| world.resource::<Brains>().get(bot.brain()));
    brain
        .is_some_and(|brain| brain.files().iter().any(|file| file.path() == curve.source.place.source.path()))
}

fn share_on(inspection: &Inspection, curve: &CurveTerm) -> Option<f32> {
    inspection.brain().nodes().iter().find_map(|node| {
        let term = node.score.curves().find(|term| term.source.place.is(&curve.source.place))?;
        Some(term.range.normalise(inspection.reading(node, term.input)?))
    })
}
