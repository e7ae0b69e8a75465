//! The Why tab: the selected bot's nodes, with their values, the arithmetic behind them, and what would make each win.

mod blocked_branches;
pub(crate) mod what_if;

use std::collections::HashMap;

use bevy::prelude::{Entity, Name, World};
use bevy_egui::egui::{
    Align, Align2, Button, Color32, FontId, Label, Rect, Response, RichText, ScrollArea, Sense, TextFormat,
    Ui, WidgetInfo, WidgetType,
    text::{LayoutJob, TextWrapping},
    vec2,
};

use super::view::{BottomTab, View};
use crate::{
    brain::{Brain, Node, NodeKey},
    controller::{Verdict, WouldWinSearch},
    editor::{Editor, widgets::style},
    text::{t, tr},
};

/// In a brain with more nodes than this, only the selected one shows its workings.
const SMALL_BRAIN: usize = 4;
/// How many scores one search for what would make a node win may take: some milliseconds' worth.
const SEARCH_BUDGET: usize = 400_000;
const SECONDS_BETWEEN_SEARCHES: f64 = 0.2;
/// In a brain with more nodes than this, scopes are folded until they are selected.
const UNFOLDED_BRAIN: usize = 12;
const INDENT: f32 = 12.0;

/// The summary has a fixed height, so that the rows below do not jump as it changes.
const SUMMARY_HEIGHT: f32 = 52.0;

/// What would make each losing node win. A search is slow, so a frame renews only the oldest hint, unless an
/// edit or another winner has made them all wrong.
#[derive(Default)]
pub(crate) struct Hints {
    hints: HashMap<NodeKey, Hint>,
    basis: Option<HintBasis>,
}

/// What the hints were found for.
struct HintBasis {
    bot: Entity,
    brain: Brain,
    winners: Vec<NodeKey>,
}

impl HintBasis {
    fn is_same_as(&self, other: &Self) -> bool {
        self.bot == other.bot && self.winners == other.winners && self.brain.is_same_as(&other.brain)
    }
}

struct Hint {
    text: String,
    can_win: bool,
    searched_at: f64,
}

impl Hints {
    fn get(&self, node: &Node) -> Option<&Hint> {
        self.hints.get(&node.key)
    }

    fn refresh(&mut self, view: &View, shown: &[&Node], clock: f64) {
        let losers = || shown.iter().filter(|node| !view.explanation().is_on_path(node));
        self.hints.retain(|key, _| losers().any(|node| node.key == *key));

        let winners = view.explanation().winners().map(|winner| winner.key).collect();
        let basis = HintBasis { bot: view.bot, brain: view.brain().clone(), winners };
        if !self.basis.as_ref().is_some_and(|earlier| earlier.is_same_as(&basis)) {
            self.basis = Some(basis);
            for node in losers() {
                self.search(view, node, clock);
            }
        }

        let age = |node: &Node| self.get(node).map_or(f64::INFINITY, |hint| clock - hint.searched_at);
        let stale = losers().filter(|node| age(node) > SECONDS_BETWEEN_SEARCHES);
        if let Some(node) = stale.max_by(|a, b| age(a).total_cmp(&age(b))) {
            self.search(view, node, clock);
        }
    }

    fn search(&mut self, view: &View, node: &Node, clock: f64) {
        let WouldWinSearch { change, is_complete } = view.inspection().would_win_within(node, SEARCH_BUDGET);
        let text = match &change {
            Some(change) => view.inspection().describe_win(node, change),
            None if is_complete => t("no single input could make it win").to_owned(),
            None => t("a quick search found no input that would make it win").to_owned(),
        };
        self.hints.insert(node.key, Hint { text, can_win: change.is_some(), searched_at: clock });
    }
}

pub(super) fn show(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    ui.allocate_ui(vec2(ui.available_width(), SUMMARY_HEIGHT), |ui| {
        ui.set_min_height(SUMMARY_HEIGHT);
        let font = FontId::proportional(14.0);
        let mut job = LayoutJob::simple(summary(world, view), font, style::TEXT, ui.available_width());
        job.wrap.max_rows = 3;
        ui.add(Label::new(ui.painter().layout_job(job)));
    });

    let brain = view.brain();
    let nodes = if brain.is_a_tree_alone() { &[] } else { brain.nodes() };
    let has_details = |node: &Node| nodes.len() <= SMALL_BRAIN || node.index == view.node().index;
    let detailed: Vec<&Node> = nodes.iter().filter(|node| has_details(node)).collect();
    editor.panels.hints.refresh(view, &detailed, ui.input(|input| input.time));

    let height = ui.available_height() - what_if::height(view);
    let list =
        ScrollArea::vertical().id_salt("nodes").max_height(height).auto_shrink([false, nodes.is_empty()]);
    list.show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if brain.is_a_tree_alone() {
            blocked_branches::show(ui, editor, view, &brain.nodes()[0]);
        }
        for node in nodes.iter().filter(|node| is_unfolded(view, node) || view.explanation().is_on_path(node))
        {
            let row = node_row(ui, editor, view, node, Sense::click());
            if !has_details(node) {
                continue;
            }
            let details = ui.horizontal(|ui| {
                ui.add_space(indent(view, node) + 6.0);
                ui.vertical(|ui| details(ui, editor, view, node));
            });
            ui.add_space(6.0);
            if node.index == view.node().index && std::mem::take(&mut editor.selection.wants_scroll) {
                ui.scroll_to_rect(row.rect.union(details.response.rect), None);
            }
        }
    });
    what_if::show(ui, world, editor, view);
}

/// Says what the bot is doing in the selected node's layer and why, and names its target.
fn summary(world: &World, view: &View) -> String {
    let mut summary = if view.brain().is_a_tree_alone() {
        let activity = view.decision.activity.as_deref().unwrap_or(t("none of it yet"));
        tr!("This bot runs on a tree alone. It is in {activity}.", activity)
    } else {
        view.inspection().why_in(view.node())
    };
    if !view.decision.is_read_only
        && let Some(target) = view.explanation().target_in(view.node()).and_then(Entity::try_from_bits)
        && let Some(name) = world.get::<Name>(target)
    {
        summary += &tr!(" Its target is {name}.", name);
    }
    summary
}

/// Whether the scope that a node is in shows its nodes.
pub(crate) fn is_unfolded(view: &View, node: &Node) -> bool {
    let is_open = |parent: usize| view.brain().lineage(view.node()).any(|selected| selected.index == parent);
    view.brain().nodes().len() <= UNFOLDED_BRAIN || node.parent.is_none_or(is_open)
}

fn indent(view: &View, node: &Node) -> f32 {
    (view.brain().lineage(node).count() - 1).min(6) as f32 * INDENT
}

/// A node's name, a bar and its value. A click selects it.
pub(crate) fn node_row(ui: &mut Ui, editor: &mut Editor, view: &View, node: &Node, sense: Sense) -> Response {
    let (_, row) = ui.allocate_space(vec2(ui.available_width(), 21.0));
    let response = ui.interact(row, ui.id().with(node.key), sense);
    let colour = editor.palette.colour(node.path());
    let is_selected = node.index == view.node().index;
    response.widget_info(|| {
        WidgetInfo::selected(WidgetType::Button, true, is_selected, format!("node {}", node.path()))
    });
    if response.clicked() {
        editor.selection.select_node(node.path());
    } else if is_selected && sense.senses_drag() && std::mem::take(&mut editor.selection.wants_scroll) {
        response.scroll_to_me(Some(Align::Center));
    }
    if ui.is_rect_visible(row) {
        if is_selected || response.hovered() {
            ui.painter().rect_filled(row, 4, if is_selected { style::RAISED } else { style::WELL });
        }
        paint_row(ui, row.shrink2(vec2(4.0, 0.0)), view, node, colour);
    }
    response.on_hover_ui(|ui| {
        let tooltip = format!("{}: {}\n{}", node.path(), view.explanation().reason(node), node.about);
        ui.label(tooltip.trim_end());
    })
}

/// A node's id, with a mark if it wins, and with the number of its children if they are folded away.
fn row_title(view: &View, node: &Node) -> String {
    let mark = if view.explanation().is_on_path(node) { "▶ " } else { "" };
    match view.brain().child_scope(node) {
        Some(scope) if view.brain().nodes_in(scope).any(|child| !is_unfolded(view, child)) => {
            format!("{mark}{} (+{})", node.id(), scope.nodes.len())
        }
        _ => format!("{mark}{}", node.id()),
    }
}

fn paint_row(ui: &Ui, row: Rect, view: &View, node: &Node, colour: Color32) {
    let explanation = view.explanation();
    let painter = ui.painter();
    let font = FontId::proportional(14.0);
    let value = explanation.value(node);
    let wins = explanation.is_on_path(node);
    let bar = Rect::from_min_max(
        row.left_top() + vec2(row.width() * 0.56, 5.0),
        row.right_bottom() - vec2(40.0, 5.0),
    );
    let left = row.left_center() + vec2(indent(view, node), 0.0);
    let mut title =
        LayoutJob::single_section(row_title(view, node), TextFormat::simple(font.clone(), colour));
    title.wrap = TextWrapping::truncate_at_width(bar.left() - 4.0 - left.x);
    let title = painter.layout_job(title);
    painter.galley(left - vec2(0.0, title.size().y / 2.0), title, colour);

    // An ordered node wins with any value, and a layer's top node has no rivals to compare one with.
    let is_scored = explanation.verdict(node) != Verdict::Ordered && !(node.is_layer() && wins);
    let Some(value) = value.filter(|_| is_scored) else {
        let reason = match explanation.verdict(node) {
            Verdict::Ordered => t("ordered"),
            Verdict::Won | Verdict::Committed => t("a layer of its own"),
            Verdict::NotReached => t("not considered"),
            Verdict::Inactive => t("switched off"),
            Verdict::Resting(_) | Verdict::Failed(_) => t("resting"),
            Verdict::NoTargets => t("no targets"),
            Verdict::NotANumber => t("an input is missing"),
            _ => t("its condition is false"),
        };
        painter.text(bar.left_center(), Align2::LEFT_CENTER, reason, style::small(), style::FAINT);
        return;
    };
    let highest = view.brain().nodes().iter().filter_map(|node| explanation.value(node)).fold(1.0, f32::max);
    painter.rect_filled(bar, 2, style::WELL);
    let filled = bar.with_max_x(bar.left() + bar.width() * (value / highest).clamp(0.0, 1.0));
    painter.rect_filled(filled, 2, if wins { colour } else { colour.gamma_multiply(0.55) });
    painter.text(row.right_center(), Align2::RIGHT_CENTER, format!("{value:.2}"), font, style::TEXT);
}

/// Adds the reason for a node's verdict, the arithmetic behind its value, and what would make it win.
fn details(ui: &mut Ui, editor: &mut Editor, view: &View, node: &Node) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.add(Label::new(RichText::new(view.explanation().reason(node)).small().weak()).wrap());
    for line in view.inspection().arithmetic_lines(node) {
        ui.horizontal(|ui| {
            ui.add_space(line.depth.min(6) as f32 * INDENT);
            let Some(part) = line.part else {
                ui.add(Label::new(RichText::new(line.text).small().weak()).truncate());
                return;
            };
            let is_shown =
                node.index == view.node().index && part == view.part && view.bottom_tab == BottomTab::Curve;
            if ui.add(Button::selectable(is_shown, line.text).truncate()).clicked() {
                editor.selection.select_part(node.path(), part);
            }
        });
    }
    if let Some(tree) = node.tree() {
        let is_shown =
            view.bottom_tab == BottomTab::Tree && view.tree().is_some_and(|shown| shown.index == node.index);
        let title = tr!("runs the tree {tree}", tree = style::short_name(tree.path()));
        if ui.add(Button::selectable(is_shown, title).truncate()).clicked() {
            editor.selection.select_tree(node.path(), None);
        }
        if view.explanation().is_on_path(node) {
            blocked_branches::show(ui, editor, view, node);
        }
    }

    // A winner gets a blank line in place of a hint, so that the rows below hold still.
    let hint = editor.panels.hints.get(node);
    let text = hint.map_or(" ", |hint| &hint.text);
    let colour = if hint.is_some_and(|hint| hint.can_win) { style::ATTENTION } else { style::FAINT };
    ui.add(Label::new(RichText::new(text).small().color(colour)).wrap());
}
