//! What the panels show in one frame: the selected bot, node and curve.

use bevy::prelude::*;

use super::{style, sweep::Sweep};
use crate::{
    brain::{Brain, Node},
    controller::Explanation,
    plugin::{Bot, Brains, Inspection, inspect},
    score::{CurveTerm, Score},
};

/// More dots than this would hide the curve.
const MAX_DOTS: usize = 16;

#[derive(Default)]
pub(super) struct Selection {
    pub bot: Option<Entity>,
    /// A path, so that it holds across edits and from one bot to the next.
    node: String,
    /// A position among the node's curves and constants.
    part: usize,
    pub key: Option<usize>,
    panel: Panel,
}

/// What the panel below the game shows.
#[derive(Default)]
enum Panel {
    /// The tree that the bot is running, if it is; and otherwise the curve.
    #[default]
    RunningTree,
    TreeOf(String),
    Curve,
}

impl Selection {
    pub fn select_bot(&mut self, bot: Entity) {
        if self.bot.replace(bot) != Some(bot) {
            (self.key, self.panel) = (None, Panel::RunningTree);
        }
    }

    /// One node's tree, or whichever is running.
    pub fn select_tree(&mut self, node: Option<&str>) {
        self.panel = node.map_or(Panel::RunningTree, |node| Panel::TreeOf(node.to_owned()));
    }

    pub fn select_part(&mut self, node: &str, part: usize) {
        self.panel = Panel::Curve;
        if (self.node.as_str(), self.part) != (node, part) {
            (self.node, self.part, self.key) = (node.to_owned(), part, None);
        }
    }
}

/// Every bot, by name.
pub(super) fn list_bots(world: &mut World) -> Vec<(Entity, String)> {
    let mut query = world.query_filtered::<Entity, With<Bot>>();
    let mut bots: Vec<(Entity, String)> = query.iter(world).map(|bot| (bot, name_of(world, bot))).collect();
    // Shorter first, so that bot 2 comes before bot 10.
    let order = |name: &str| {
        (name.trim_end_matches(|c: char| c.is_ascii_digit()).to_owned(), name.len(), name.to_owned())
    };
    bots.sort_by_cached_key(|(bot, name)| (order(name), *bot));
    bots
}

pub(super) fn name_of(world: &World, bot: Entity) -> String {
    world.get::<Name>(bot).map_or_else(|| format!("bot {}", bot.index()), Name::to_string)
}

pub(super) struct View {
    pub bot: Entity,
    pub inspection: Inspection,
    node: usize,
    pub part: usize,
    /// The node whose tree is shown in place of the curve.
    tree: Option<usize>,
    pub activity: Option<String>,
    /// For a curve: who would win along its input.
    pub sweep: Option<Sweep>,
    /// Each bot that uses the curve, with its place along it. The selected bot comes first.
    pub dots: Vec<(Entity, String, f32)>,
}

impl View {
    pub fn of(world: &mut World, bots: &[(Entity, String)], selection: &mut Selection) -> Option<Self> {
        if selection.bot.is_none_or(|bot| world.get_entity(bot).is_err()) {
            selection.select_bot(bots.first()?.0);
        }
        let bot = selection.bot?;
        let inspection = inspect(world, bot)?;
        let brain = inspection.inputs().brain();
        let with_a_curve = || brain.nodes().iter().find(|node| node.score.curves().next().is_some());
        let node = brain.node(&selection.node).or_else(with_a_curve).or(brain.nodes().first())?;
        let part = selection.part.min(node.score.leaves().len() - 1);
        let component = world.get::<Bot>(bot)?;
        let tree = match &selection.panel {
            _ if brain.is_a_tree_alone() => brain.nodes().first(),
            Panel::RunningTree => component.node().and_then(|running| brain.node(running.path())),
            Panel::TreeOf(path) => brain.node(path),
            Panel::Curve => None,
        };
        let (tree, activity) = (
            tree.filter(|node| node.tree().is_some()).map(|node| node.index),
            component.activity().map(str::to_owned),
        );
        let mut view =
            Self { bot, node: node.index, part, tree, activity, inspection, sweep: None, dots: Vec::new() };
        if let Score::Curve(term) = view.leaf().clone() {
            view.sweep = Sweep::along(&view.inspection, view.node(), &term);
            view.dots.extend(
                reading(&view.inspection, view.node(), &term)
                    .map(|input| (bot, name_of(world, bot), term.range.share(input))),
            );
            let users: Vec<_> = bots
                .iter()
                .filter(|(other, _)| *other != bot && may_use(world, *other, &term))
                .take(MAX_DOTS)
                .collect();
            for (other, name) in users {
                let share = inspect(world, *other).and_then(|inspection| share_on(&inspection, &term));
                view.dots.extend(share.map(|share| (*other, name.clone(), share)));
            }
            view.dots.retain(|(.., share)| !share.is_nan());
        }
        Some(view)
    }

    pub fn brain(&self) -> &Brain {
        self.inspection.inputs().brain()
    }

    pub fn explanation(&self) -> &Explanation {
        self.inspection.explanation()
    }

    pub fn node(&self) -> &Node {
        &self.brain().nodes()[self.node]
    }

    pub fn tree(&self) -> Option<&Node> {
        Some(&self.brain().nodes()[self.tree?])
    }

    /// The selected curve or constant.
    pub fn leaf(&self) -> &Score {
        self.node().score.leaves()[self.part]
    }

    /// An input's value with its unit, such as "4.2 m".
    pub fn quantity(&self, input: usize, value: f32) -> String {
        let unit = if value.is_nan() { "" } else { self.brain().inputs()[input].unit() };
        format!("{} {unit}", style::rounded(value)).trim_end().to_owned()
    }
}

/// The value of a curve's input, unless it is about a candidate and there is none in hand.
pub(super) fn reading(inspection: &Inspection, node: &Node, term: &CurveTerm) -> Option<f32> {
    let row = inspection.explanation().row(node, term.input, 0)?;
    Some(inspection.inputs().values(term.input)[row])
}

fn may_use(world: &World, bot: Entity, curve: &CurveTerm) -> bool {
    let brains = world.resource::<Brains>();
    let brain = world.get::<Bot>(bot).and_then(|bot| brains.get(bot.brain()));
    brain.is_some_and(|brain| brains.users(curve.source.place.source.path()).any(|user| user == brain.path()))
}

fn share_on(inspection: &Inspection, curve: &CurveTerm) -> Option<f32> {
    inspection.inputs().brain().nodes().iter().find_map(|node| {
        let term = node.score.curves().find(|term| term.source.place.is(&curve.source.place))?;
        Some(term.range.share(reading(inspection, node, term)?))
    })
}
