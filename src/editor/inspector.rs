//! The selected bot's nodes, with their live values and the curves behind them.

use bevy::prelude::{Entity, World};
use bevy_egui::egui::{
    Align, Align2, Button, Color32, ComboBox, FontId, Frame, Grid, Label, Layout, Rect, RichText, ScrollArea,
    Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};

use super::{
    Editor,
    curve_panel::curve_name,
    fields, rewrite, style,
    view::{View, name_of, reading},
};
use crate::{
    brain::Node,
    controller::Verdict,
    file::number_text,
    plugin::{Bot, Brains, LinkState},
    score::{Combiner, Score},
};

/// More bots than this go in a drop-down list.
const MAX_TABS: usize = 3;

pub(super) fn show(
    ui: &mut Ui,
    world: &mut World,
    editor: &mut Editor,
    bots: &[(Entity, String)],
    view: Option<&View>,
) {
    ui.horizontal(|ui| {
        choose_bot(ui, world, editor, bots);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_paused = (editor.pause.is_paused)(world);
            if ui.button(if is_paused { "Resume" } else { "Pause" }).clicked() {
                (editor.pause.set_paused)(world, !is_paused);
            }
        });
    });
    let Some(view) = view else {
        ui.weak(why_empty(world, editor));
        return ui.take_available_space();
    };
    let about = view.brain().about();
    ui.weak(if about.is_empty() { view.brain().path() } else { about }).on_hover_text(view.brain().path());
    ui.separator();
    // A fixed height, so that the rows below do not jump as the sentence changes.
    ui.allocate_ui(vec2(ui.available_width(), 38.0), |ui| {
        ui.set_min_height(38.0);
        ui.label(RichText::new(sentence(view)).size(14.0));
    });
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        if !view.brain().is_a_tree_alone() {
            view.brain().nodes().iter().for_each(|node| node_card(ui, editor, view, node));
            ui.separator();
            settings(ui, world, editor, view);
            ui.separator();
        }
        inputs(ui, view);
    });
}

fn choose_bot(ui: &mut Ui, world: &World, editor: &mut Editor, bots: &[(Entity, String)]) {
    let mut chosen = editor.selected();
    if bots.len() <= MAX_TABS && bots.iter().map(|(_, name)| name.len()).sum::<usize>() <= 20 {
        for (bot, name) in bots {
            ui.selectable_value(&mut chosen, Some(*bot), RichText::new(name).size(16.0));
        }
    } else {
        let name = chosen.map(|bot| name_of(world, bot)).unwrap_or_default();
        ComboBox::from_id_salt("bot").selected_text(name).width(180.0).truncate().show_ui(ui, |ui| {
            for (bot, name) in bots {
                ui.selectable_value(&mut chosen, Some(*bot), name);
            }
        });
    }
    chosen.into_iter().for_each(|bot| editor.select(bot));
}

fn why_empty(world: &World, editor: &Editor) -> String {
    let Some(entity) = editor.selected().filter(|bot| world.get_entity(*bot).is_ok()) else {
        return "There are no bots yet.".to_owned();
    };
    let name = name_of(world, entity);
    match world.get::<Bot>(entity).map(|bot| world.resource::<Brains>().state(bot.brain())) {
        None => {
            format!("{name} has no brain at the moment: the game has taken it away, as it may from the dead.")
        }
        Some(LinkState::Broken) => format!("The brain of {name} has an error."),
        Some(_) => format!("The brain of {name} is loading…"),
    }
}

/// What the bot does, and what would change its mind.
fn sentence(view: &View) -> String {
    let (brain, explanation) = (view.brain(), view.explanation());
    if brain.is_a_tree_alone() {
        return format!(
            "This bot runs on a tree alone. It is in {}.",
            view.activity.as_deref().unwrap_or("none of it yet")
        );
    }
    let Some(winner) = explanation.winner() else { return "Idle: no node is eligible.".to_owned() };
    if let Some(committed) =
        brain.lineage(winner).find(|node| explanation.verdict(node) == Verdict::Committed)
    {
        return format!(
            "{} wins. It is committed to {}, whatever its rivals score.",
            winner.path(),
            committed.id()
        );
    }
    let (Some(sweep), Score::Curve(term)) = (&view.sweep, view.leaf()) else {
        return format!("{} wins.", winner.path());
    };
    let name = brain.inputs()[term.input].name();
    match &sweep.turn {
        None => format!("{} wins, whatever {name} is.", winner.path()),
        Some(turn) => {
            let other = turn.winner.map_or("the bot would be idle".to_owned(), |node| {
                format!("{} would", brain.nodes()[node].path())
            });
            let is_at_an_end = !(0.001..0.999).contains(&term.range.share(turn.input));
            let change = if is_at_an_end {
                "reached"
            } else if turn.is_above {
                "rose past"
            } else {
                "fell past"
            };
            format!(
                "{} wins. If {name} {change} {}, {other}.",
                winner.path(),
                view.quantity(term.input, turn.input)
            )
        }
    }
}

fn node_card(ui: &mut Ui, editor: &mut Editor, view: &View, node: &Node) {
    let is_selected = node.index == view.node().index;
    let colour = editor.palette.colour(node.path());
    let depth = view.brain().lineage(node).count() - 1;
    let mut frame = Frame::new()
        .fill(if is_selected { style::RAISED } else { Color32::TRANSPARENT })
        .corner_radius(4)
        .inner_margin(5);
    frame.outer_margin.left = (depth.min(6) * 12) as i8;
    let card = ui.scope_builder(UiBuilder::new().id_salt(node.path()).sense(Sense::click()), |ui| {
        frame.show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            value_bar(ui, view, node, colour);
            let is_reached = view.explanation().verdict(node) != Verdict::NotReached;
            if is_reached || is_selected {
                ui.add(Label::new(RichText::new(view.explanation().reason(node)).small().weak()).truncate());
            }
            // In a large brain, only the selected node and the winners show their workings.
            if is_selected || view.explanation().is_on_path(node) || view.brain().nodes().len() <= 5 {
                workings(ui, editor, view, node, &node.score, &mut 0);
                if let Some(tree) = node.tree() {
                    let is_shown = view.tree().is_some_and(|shown| shown.index == node.index);
                    if ui
                        .add(
                            Button::selectable(
                                is_shown,
                                format!("runs the tree {}", style::short_name(tree.path())),
                            )
                            .truncate(),
                        )
                        .clicked()
                    {
                        editor
                            .selection
                            .select_tree((!view.explanation().is_on_path(node)).then_some(node.path()));
                    }
                }
            }
        })
    });
    card.response
        .widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, format!("node {}", node.path())));
    if card.response.clicked() {
        editor.selection.select_part(node.path(), 0);
    }
    if !node.about.is_empty() {
        card.response.on_hover_text(&node.about);
    }
}

fn value_bar(ui: &mut Ui, view: &View, node: &Node, colour: Color32) {
    let (row, _) = ui.allocate_exact_size(vec2(ui.available_width(), 20.0), Sense::hover());
    let (value, wins) = (view.explanation().value(node).unwrap_or(0.0), view.explanation().is_on_path(node));
    let bar = Rect::from_min_max(
        row.left_top() + vec2(row.width() * 0.38, 4.0),
        row.right_bottom() - vec2(42.0, 4.0),
    );
    let font = FontId::proportional(15.0);
    let name = format!("{}{}", if wins { "▶ " } else { "" }, node.id());
    ui.painter_at(row.with_max_x(bar.left() - 4.0)).text(
        row.left_center(),
        Align2::LEFT_CENTER,
        name,
        font.clone(),
        colour,
    );
    let painter = ui.painter();
    let longest =
        view.brain().nodes().iter().filter_map(|node| view.explanation().value(node)).fold(1.0, f32::max);
    painter.rect_filled(bar, 2, style::WELL);
    let filled = bar.with_max_x(bar.left() + bar.width() * (value / longest).clamp(0.0, 1.0));
    painter.rect_filled(filled, 2, if wins { colour } else { colour.gamma_multiply(0.55) });
    painter.text(row.right_center(), Align2::RIGHT_CENTER, format!("{value:.2}"), font, style::TEXT);
}

/// A line for each curve and constant, from the input to the score. `part` counts them.
fn workings(ui: &mut Ui, editor: &mut Editor, view: &View, node: &Node, score: &Score, part: &mut usize) {
    let is_whole = std::ptr::eq(score, &node.score);
    let line = match score {
        Score::Combined(combiner, parts) => {
            ui.label(RichText::new(combiner_words(*combiner)).small().weak());
            ui.indent(*part, |ui| {
                parts.iter().for_each(|inner| workings(ui, editor, view, node, inner, part))
            });
            None
        }
        Score::Constant(constant, _) => Some(format!("always {constant:.2}")),
        Score::Curve(term) => {
            let (name, curve) = (view.brain().inputs()[term.input].name(), curve_name(term));
            let weight = if term.weight == 1.0 { String::new() } else { format!(" ×{}", term.weight) };
            Some(match reading(&view.inspection, node, term) {
                Some(input) => format!(
                    "{name} {} › {curve}{weight} › {:.2}",
                    view.quantity(term.input, input),
                    term.value_for(input)
                ),
                None => format!("{name} › {curve}{weight}"),
            })
        }
    };
    if let Some(line) = line {
        let is_shown = (node.index, *part) == (view.node().index, view.part) && view.tree().is_none();
        if ui.add(Button::selectable(is_shown, line).truncate()).clicked() {
            editor.selection.select_part(node.path(), *part);
        }
        *part += 1;
    }
    let modifier = node.modifier + view.inspection.state.personality().modifier(node.path());
    if is_whole && modifier != 0.0 {
        ui.label(RichText::new(format!("{modifier:+.2} from modifiers")).small().weak());
    }
}

fn combiner_words(combiner: Combiner) -> &'static str {
    match combiner {
        Combiner::Sum => "the sum of",
        Combiner::Product => "the product of",
        Combiner::Mean => "the mean of",
        Combiner::Min => "the least of",
        Combiner::Max => "the greatest of",
        Combiner::Compensated => "the compensated product of",
        Combiner::Expected => "the sum of each chance × worth",
    }
}

fn settings(ui: &mut Ui, world: &mut World, editor: &mut Editor, view: &View) {
    let (brain, node) = (view.brain(), view.node());
    ui.label(RichText::new(format!("Settings of {}", node.path())).color(editor.palette.colour(node.path())));
    Grid::new("settings").num_columns(4).show(ui, |ui| {
        ui.label("the brain")
            .on_hover_text(format!("For every bot with this brain. Saved in {}.", brain.path()));
        let (active, modifier) = active_and_modifier(ui, "the brain", node.active, node.modifier);
        for (field, text) in
            [("active", active.map(|active| active.to_string())), ("modifier", modifier.map(number_text))]
        {
            if let Some(text) = text {
                editor.edits.apply(world, rewrite::node_field(brain, node, field, &text));
            }
        }
        ui.label("this bot, for now")
            .on_hover_text("Its personality. The game sets this when it spawns the bot, so it is not saved.");
        let own = view.inspection.state.personality();
        let (active, modifier) =
            active_and_modifier(ui, "this bot", own.is_active(node.path()), own.modifier(node.path()));
        if let Some(mut bot) = world.get_mut::<Bot>(view.bot) {
            active.into_iter().for_each(|active| bot.personality_mut().set_active(node.path(), active));
            modifier
                .into_iter()
                .for_each(|modifier| bot.personality_mut().set_modifier(node.path(), modifier));
        }
    });
}

/// Gives whichever was changed.
fn active_and_modifier(
    ui: &mut Ui,
    owner: &str,
    mut active: bool,
    modifier: f32,
) -> (Option<bool>, Option<f32>) {
    let checkbox = ui.checkbox(&mut active, "active").on_hover_text("A node that is not active never wins.");
    checkbox.widget_info(|| {
        WidgetInfo::selected(WidgetType::Checkbox, true, active, format!("active for {owner}"))
    });
    ui.label("modifier").on_hover_text("Added to the node's score.");
    let modifier = fields::number(ui, &format!("modifier for {owner}"), modifier, 0.005);
    ui.end_row();
    (checkbox.changed().then_some(active), modifier)
}

fn inputs(ui: &mut Ui, view: &View) {
    ui.label("Inputs from the game");
    Grid::new("inputs").num_columns(2).min_row_height(14.0).show(ui, |ui| {
        for (position, input) in view.brain().inputs().iter().enumerate() {
            let values = view.inspection.inputs().values(position);
            ui.weak(input.name());
            ui.label(match input.of() {
                Some(set) if values.is_empty() => format!("there are no {set}"),
                Some(_) => {
                    let first: Vec<String> =
                        values.iter().take(4).map(|value| view.quantity(position, *value)).collect();
                    format!("{}{}", first.join(", "), if values.len() > first.len() { ", …" } else { "" })
                }
                None => view.quantity(position, values[0]),
            });
            ui.end_row();
        }
    });
}
