//! What the panels show in one frame: the selected bot, decision, node and curve.

mod bots;
mod decision;
mod playback;
mod selection;
pub(crate) mod sweep;
mod tabs;

use bevy::prelude::*;

use self::sweep::Sweep;
pub(crate) use self::{
    bots::{ListedBot, list_bots, why_no_view},
    decision::{ShownDecision, current_brain, replay},
    playback::{PauseHook, Playback, Recording},
    selection::Selection,
    tabs::{BottomTab, SideTab},
};
use crate::{
    brain::{Brain, Node, Pick},
    controller::{Explanation, Inspection},
    plugin::{Bot, Brains},
    score::{CurveTerm, Range, Score},
};

/// More markers than this would hide the curve.
const MAX_MARKERS: usize = 16;

/// The [`Selection`], resolved against the selected bot's decision. It is rebuilt in every frame.
pub(crate) struct View {
    pub bot: Entity,
    pub decision: ShownDecision,
    /// The path that was selected at the start of the frame. The brain may have no such node.
    pub selected: String,
    /// The index of the node that is shown.
    node: usize,
    /// An index into the score's curves and constants.
    pub part: usize,
    pub bottom_tab: BottomTab,
    /// The index of the node whose tree is shown, if the brain has a tree.
    tree: Option<usize>,
    pub tree_row: Option<usize>,
    /// The row of a tree's option, if that option's score is shown in place of the node's.
    pub option: Option<usize>,
    /// Who would win along the input of the curve that is shown.
    pub sweep: Option<Sweep>,
    /// The bots that use the curve. The selected bot comes first.
    pub markers: Vec<BotMarker>,
}

/// Where a bot is along the curve that is shown.
pub(crate) struct BotMarker {
    pub bot: Entity,
    pub name: String,
    /// The bot's input, normalised to 0..1.
    pub x: f32,
}

impl View {
    /// Selects the first bot if the selected one is gone. Returns `None` if there is no decision to show.
    pub fn of(
        world: &mut World,
        bots: &[ListedBot],
        selection: &mut Selection,
        playback: &Playback,
        has_plot_in_sight: bool,
    ) -> Option<Self> {
        let exists = |entity: Entity| {
            let is_in_game = playback.is_live() && world.get_entity(entity).is_ok();
            is_in_game || bots.iter().any(|bot| bot.entity == entity)
        };
        if !selection.bot.is_some_and(exists) {
            selection.select_bot(bots.first()?.entity);
        }
        let bot = selection.bot?;
        let decision = ShownDecision::of(world, playback, bot)?;

        let brain = decision.inspection.brain();
        let first_with_curve = || brain.nodes().iter().find(|node| node.score.curves().next().is_some());
        let node = brain.node(&selection.node).or_else(first_with_curve).or(brain.nodes().first())?;
        let tree_row = selection.tree_row.and_then(|row| Some(row.min(node.tree()?.rows.len() - 1)));
        let option =
            tree_row.filter(|row| node.tree().is_some_and(|tree| tree.rows[*row].kind.score().is_some()));

        let mut view = Self {
            bot,
            selected: selection.node.clone(),
            node: node.index,
            part: 0,
            bottom_tab: BottomTab::Curve,
            tree: None,
            tree_row,
            option,
            sweep: None,
            markers: Vec::new(),
            decision,
        };
        view.part = selection.part.min(view.score().terms().len() - 1);
        view.tree = view.choose_tree(selection.bottom_tab).map(|node| node.index);
        view.bottom_tab = view.choose_bottom_tab(selection.bottom_tab);

        let shows_plot = has_plot_in_sight || matches!(view.bottom_tab, BottomTab::Curve | BottomTab::Map);
        if shows_plot && let Some(term) = view.curve().cloned() {
            if view.option.is_none() {
                view.sweep = Sweep::along(view.inspection(), view.node(), &term);
            }
            view.markers = view.find_markers(world, bots, playback, &term);
        }
        Some(view)
    }

    /// The winning node in the layer of the node that is shown.
    pub fn winner(&self) -> Option<&Node> {
        self.explanation().winner_in(self.node())
    }

    /// That winner, if it runs a tree.
    fn running_tree(&self) -> Option<&Node> {
        self.winner().filter(|winner| winner.tree().is_some())
    }

    /// The node whose tree to show: the selected one if its tree was asked for, or the running one, or the first.
    fn choose_tree(&self, wanted: Option<BottomTab>) -> Option<&Node> {
        if wanted == Some(BottomTab::Tree) && self.node().tree().is_some() {
            return Some(self.node());
        }
        self.running_tree().or_else(|| self.brain().nodes().iter().find(|node| node.tree().is_some()))
    }

    /// The tab that the user wants, or a better one if that would have nothing to show.
    fn choose_bottom_tab(&self, wanted: Option<BottomTab>) -> BottomTab {
        let brain = self.brain();
        let has_machines = brain.0.has_machines;
        let is_unscored_state = brain.scope_of(self.node()).pick == Pick::Machine
            && matches!(self.node().score, Score::Constant(_, None));
        let is_selection_missing = brain.node(&self.selected).is_none();

        match wanted {
            Some(BottomTab::Curve) if self.option.is_some() => BottomTab::Curve,
            Some(BottomTab::Cost) => BottomTab::Cost,
            _ if brain.is_a_tree_alone() => BottomTab::Tree,
            Some(tab) if !self.has_tab(tab) => BottomTab::Curve,
            Some(BottomTab::Curve) if is_unscored_state || (has_machines && is_selection_missing) => {
                BottomTab::States
            }
            Some(tab) => tab,
            None if has_machines => BottomTab::States,
            None if self.running_tree().is_some() => BottomTab::Tree,
            None => BottomTab::Curve,
        }
    }

    /// Whether a tab has anything to show for this brain.
    pub fn has_tab(&self, tab: BottomTab) -> bool {
        let has_scores = !self.brain().is_a_tree_alone();
        match tab {
            BottomTab::Curve => has_scores || self.option.is_some(),
            BottomTab::Tree => self.tree.is_some(),
            BottomTab::States => self.brain().0.has_machines,
            BottomTab::AllCurves | BottomTab::Map => has_scores,
            BottomTab::Influence => !self.brain().0.influence.is_empty(),
            BottomTab::Cost => true,
        }
    }

    fn find_markers(
        &self,
        world: &mut World,
        bots: &[ListedBot],
        playback: &Playback,
        term: &CurveTerm,
    ) -> Vec<BotMarker> {
        let marker = |bot: &ListedBot, x: f32| BotMarker { bot: bot.entity, name: bot.name.clone(), x };
        let mut markers = Vec::new();
        if let Some(selected) = bots.iter().find(|bot| bot.entity == self.bot) {
            markers.push(marker(selected, term.x(&self.inspection().reader(self.node()))));
        }

        let others: Vec<&ListedBot> = bots
            .iter()
            .filter(|bot| bot.entity != self.bot)
            .filter(|bot| !playback.is_live() || uses_file_of(world, bot.entity, term))
            .take(MAX_MARKERS)
            .collect();
        for other in others {
            if let Some(decision) = ShownDecision::of(world, playback, other.entity)
                && let Some(x) = position_on_curve(&decision.inspection, term)
            {
                markers.push(marker(other, x));
            }
        }
        markers.retain(|marker| !marker.x.is_nan());
        markers
    }

    pub fn inspection(&self) -> &Inspection {
        &self.decision.inspection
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

    /// The score of the selected option in the node's tree, or else the node's own.
    fn score(&self) -> &Score {
        let option = self.option.zip(self.node().tree()).and_then(|(row, tree)| tree.rows[row].kind.score());
        option.unwrap_or(&self.node().score)
    }

    /// The selected curve or constant.
    pub fn term(&self) -> &Score {
        self.score().terms()[self.part]
    }

    /// The selected curve, unless a constant is selected.
    pub fn curve(&self) -> Option<&CurveTerm> {
        if let Score::Curve(term) = self.term() { Some(term) } else { None }
    }

    /// The range that a curve of the selected node spans, for this bot.
    pub fn range_of(&self, term: &CurveTerm) -> Range {
        term.range.for_display(&self.inspection().reader(self.node()))
    }
}

/// The position, among a node's curves and constants, of its first curve on an input.
pub(crate) fn part_on_input(brain: &Brain, node: &Node, input: &str) -> Option<usize> {
    let is_on_input = |term: &CurveTerm| term.input().is_some_and(|own| brain.inputs()[own].name() == input);
    node.score.terms().into_iter().position(|term| matches!(term, Score::Curve(term) if is_on_input(term)))
}

/// Whether a bot's brain includes the file that a curve is written in. This is cheaper than inspecting the bot.
fn uses_file_of(world: &World, bot: Entity, curve: &CurveTerm) -> bool {
    let path = curve.source.place.source.path();
    let brain =
        world.get::<Bot>(bot).and_then(|bot| world.resource::<Brains>().get(bot.brain_with_options()));
    brain.is_some_and(|brain| brain.files().iter().any(|file| file.path() == path))
}

/// The normalised input of the first node that uses the curve in this decision.
fn position_on_curve(inspection: &Inspection, curve: &CurveTerm) -> Option<f32> {
    inspection.brain().nodes().iter().find_map(|node| {
        let term = node.score.curves().find(|term| term.source.place.is(&curve.source.place))?;
        Some(term.x(&inspection.reader(node))).filter(|x| !x.is_nan())
    })
}
