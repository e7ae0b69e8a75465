//! The editor's panels, and the tabs that choose what is in them.

use bevy::prelude::*;
use bevy_egui::{
    EguiContext, PrimaryEguiContext,
    egui::{
        Align, Button, Key, KeyboardShortcut, Label, LayerId, Layout, Modifiers, Panel, RichText, Ui,
        UiBuilder,
    },
};

use super::{
    build, curve_panel, decision_map, dropped, findings,
    inspector::{self, what_if},
    notices, state_diagram, teaching,
    timeline::{self, recordings},
    tree_panel,
    view::{self, Below, Side, View},
};
use crate::{
    editor::{
        Editor,
        host::input_capture,
        widgets::{self, style},
    },
    plugin::{Bot, Brains, LinkState, name_of},
};

/// More bots than this go in a drop-down list.
const MAX_TABS: usize = 3;

pub(crate) fn draw_over_game(
    world: &mut World,
    contexts: &mut QueryState<&mut EguiContext, With<PrimaryEguiContext>>,
) {
    let Ok(context) = contexts.single_mut(world).map(|mut context| context.get_mut().clone()) else { return };
    let whole = UiBuilder::new().layer_id(LayerId::background()).max_rect(context.viewport_rect());
    draw(world, &mut Ui::new(context, "ganas editor".into(), whole));
}

pub(crate) fn draw(world: &mut World, ui: &mut Ui) {
    world.resource_scope(|world, mut editor: Mut<Editor>| {
        let editor = &mut *editor;
        style::apply(ui);
        editor.edits.begin_frame(world, ui.input(|input| input.pointer.any_down()));
        editor.recovery.keep(world, &mut editor.edits);
        if editor.is_open {
            panels(ui, world, editor);
        } else {
            editor.playback.close(world);
            editor.shelf.forget();
            what_if::unpin_all(world);
        }
        let free = ui.available_rect_before_wrap();
        recordings::cover_game(ui, world, editor, free);
        notices::show(ui, world, editor, free);
        editor.screen = Some((ui.ctx().clone(), free));
    });
}

fn panels(ui: &mut Ui, world: &mut World, editor: &mut Editor) {
    input_capture::restore_quick_modifiers(world, ui.ctx());
    editor.playback.begin_frame(world, editor.pause, &editor.edits);
    let clock = ui.input(|input| input.time);
    editor.shelf.begin_frame(world, &editor.edits, clock, editor.selection.side == Side::Build);
    let bots = view::list_bots(world, &editor.playback, editor.selection.bot);
    let view = View::of(world, &bots, &mut editor.selection, &editor.playback);
    let view = view.as_ref();
    if let Some(bot) = editor.selected() {
        editor.offers.refresh(world, bot, clock);
    }
    editor.findings.refresh(world, &editor.playback, view, clock, editor.edits.is_pointer_down());

    let frame = style::panel_frame();
    Panel::right("ganas inspector").frame(frame).default_size(360.0).size_range(340.0..=600.0).show(
        ui,
        |ui| {
            side(ui, world, editor, &bots, view);
        },
    );
    Panel::bottom("ganas timeline").frame(frame).resizable(false).show(ui, |ui| {
        timeline::show(ui, world, editor, &bots, view);
    });
    Panel::bottom("ganas curve")
        .frame(frame)
        .resizable(true)
        .default_size(250.0)
        .size_range(230.0..=700.0)
        .show(ui, |ui| {
            let whole = ui.available_rect_before_wrap();
            if let Some(view) = view {
                below(&mut ui.new_child(UiBuilder::new().max_rect(whole)), world, editor, &bots, view);
            }
            ui.expand_to_include_rect(whole);
        });
    dropped::offer_curves(ui, world, editor, view);
}

fn side(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[(Entity, String)], view: Option<&View>) {
    // A field that is being typed in commits in the frame of a click on another tab, so it must still be there.
    let shown = editor.selection.side;
    let whole = ui.available_rect_before_wrap();
    ui.expand_to_include_rect(whole);
    let (top, bottom) = whole.split_top_bottom_at_y(whole.bottom() - 44.0);

    let mut upper = ui.new_child(UiBuilder::new().id_salt("tabs").max_rect(top));
    upper.horizontal(|ui| choose_bot(ui, editor, bots));
    upper.horizontal(|ui| {
        let count = editor.findings.count();
        let lint = if count == 0 {
            RichText::new("Lint")
        } else {
            RichText::new(format!("Lint ⚠ {count}")).color(style::ATTENTION)
        };
        for (side, title, meaning) in [
            (Side::Why, "Why".into(), "What the bot is deciding, and what would change its mind"),
            (Side::Build, "Build".into(), "Add, change and remove nodes"),
            (Side::Teach, "Teach".into(), "Say what it should have done, and get the curves for that"),
            (Side::Lint, lint, "What cannot be as it was meant"),
        ] {
            ui.selectable_value(&mut editor.selection.side, side, title).on_hover_text(meaning);
        }
    });
    upper.separator();
    match (shown, view) {
        (Side::Why, Some(view)) => inspector::show(&mut upper, world, editor, view),
        (Side::Lint, Some(view)) => findings::show(&mut upper, world, editor, view),
        (Side::Build, _) if editor.selected().is_some() => build::show(&mut upper, world, editor, view),
        (Side::Teach, Some(view)) if editor.selected().is_some() => {
            teaching::show(&mut upper, world, editor, view)
        }
        (Side::Build | Side::Teach, Some(_)) => _ = upper.weak("A recording cannot be edited."),
        (_, None) => _ = upper.weak(why_empty(world, editor)),
    }
    editor.selection.wants_scroll |= editor.selection.side != shown;
    file_bar(
        &mut ui.new_child(UiBuilder::new().id_salt("files").max_rect(bottom.with_min_y(bottom.top() + 6.0))),
        world,
        editor,
    );
}

fn choose_bot(ui: &mut Ui, editor: &mut Editor, bots: &[(Entity, String)]) {
    let mut chosen = editor.selection.bot;
    if bots.len() <= MAX_TABS && bots.iter().map(|(_, name)| name.len()).sum::<usize>() <= 30 {
        for (bot, name) in bots {
            ui.selectable_value(&mut chosen, Some(*bot), RichText::new(name).size(16.0));
        }
    } else {
        let name = bots.iter().find(|(bot, _)| Some(*bot) == chosen).map_or("", |(_, name)| name);
        chosen = widgets::choice(ui, "bot", name, 220.0, |ui| {
            widgets::pick(ui, bots.iter().map(|(bot, name)| (*bot, name.as_str())))
        })
        .or(chosen);
    }
    chosen.into_iter().for_each(|bot| editor.selection.select_bot(bot));
}

pub(crate) fn why_empty(world: &World, editor: &Editor) -> String {
    let Some(entity) = editor.selected().filter(|bot| world.get_entity(*bot).is_ok()) else {
        return "There are no bots yet.".to_owned();
    };
    let name = name_of(world, entity);
    match world.get::<Bot>(entity).map(|bot| world.resource::<Brains>().state(bot.brain())) {
        None => {
            format!("{name} has no brain at the moment: the game has taken it away, as it may from the dead.")
        }
        Some(_) if build::empty_brain(world, entity).is_some() => {
            format!("The brain of {name} is empty. Give it a node, under Build.")
        }
        Some(LinkState::Broken) => format!("The brain of {name} has an error."),
        Some(_) => format!("The brain of {name} is loading…"),
    }
}

fn below(ui: &mut Ui, world: &mut World, editor: &mut Editor, bots: &[(Entity, String)], view: &View) {
    let has_trees = view.brain().nodes().iter().any(|node| node.tree().is_some());
    ui.horizontal(|ui| {
        let has_curves = !view.brain().is_a_tree_alone();
        for (below, title, is_offered) in [
            (Below::Curve, "Curve", has_curves || view.option.is_some()),
            (Below::Tree, "Tree", has_trees),
            (Below::States, "States", view.brain().0.has_machines),
            (Below::Map, "Decision map", has_curves),
        ] {
            if is_offered && ui.selectable_label(view.below == below, title).clicked() {
                editor.selection.below = Some(below);
            }
        }
        ui.separator();
        match view.below {
            Below::Curve => curve_panel::header(ui, world, editor, view),
            Below::Tree => tree_panel::header(ui, view),
            Below::States => state_diagram::header(ui),
            Below::Map => decision_map::header(ui, editor, view),
        }
    });
    match view.below {
        Below::Curve => curve_panel::show(ui, world, editor, view),
        Below::Tree => tree_panel::show(ui, world, editor, view),
        Below::States => state_diagram::show(ui, editor, view),
        Below::Map => {
            // The curve stays beside the map, which is seen to change as a key is dragged.
            let body = ui.available_rect_before_wrap();
            let (curve, map) = body.split_left_right_at_fraction(0.36);
            curve_panel::show_beside_map(
                &mut ui.new_child(UiBuilder::new().id_salt("small curve").max_rect(curve)),
                world,
                editor,
                view,
            );
            decision_map::show(ui, world, editor, bots, view, map);
        }
    }
}

fn file_bar(ui: &mut Ui, world: &mut World, editor: &mut Editor) {
    let unsaved: Vec<String> = editor.edits.unsaved().map(str::to_owned).collect();
    ui.spacing_mut().item_spacing.y = 2.0;
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| file_buttons(ui, world, editor, &unsaved))
    });
    let names: Vec<&str> = unsaved.iter().filter_map(|path| path.rsplit('/').next()).collect();
    let note = match &editor.edits.report {
        Some(Ok(report)) => RichText::new(report),
        _ if unsaved.is_empty() => return,
        _ => RichText::new(match &names[..] {
            [_] | [_, _] => format!("unsaved: {}", names.join(", ")),
            _ => format!("unsaved: {} files", names.len()),
        })
        .color(style::ATTENTION),
    };
    ui.with_layout(Layout::top_down(Align::Max), |ui| ui.add(Label::new(note.small()).truncate()));
}

/// From right to left.
fn file_buttons(ui: &mut Ui, world: &mut World, editor: &mut Editor, unsaved: &[String]) {
    if editor.playback.recording.is_some() {
        return;
    }
    let save_key = KeyboardShortcut::new(Modifiers::COMMAND, Key::S);
    if ui.ctx().egui_wants_keyboard_input() && ui.input_mut(|input| input.consume_shortcut(&save_key)) {
        ui.memory_mut(|memory| memory.stop_text_input());
        editor.edits.frames_to_save = Some(2);
    }
    if editor.edits.frames_to_save == Some(0) {
        editor.edits.save(world);
    }
    editor.edits.frames_to_save = editor.edits.frames_to_save.and_then(|frames| frames.checked_sub(1));

    let mut command = |label: &str, is_enabled: bool, hint: &str, keys: &[(Modifiers, Key)]| {
        let is_typing = ui.ctx().egui_wants_keyboard_input();
        let pressed = |&(modifiers, key): &(Modifiers, Key)| {
            ui.input_mut(|input| input.consume_shortcut(&KeyboardShortcut::new(modifiers, key)))
        };
        let by_key = !is_typing && keys.iter().any(pressed) && is_enabled;
        ui.add_enabled(is_enabled, Button::new(label)).on_hover_text(hint).clicked() || by_key
    };
    let edits = &mut editor.edits;
    let control = Modifiers::COMMAND;
    if command(
        "Save",
        !unsaved.is_empty(),
        &format!("Ctrl+S. Writes {}", unsaved.join(", ")),
        &[(control, Key::S)],
    ) {
        edits.save(world);
    }
    if command("Revert", !unsaved.is_empty(), "Go back to what is saved. This too can be undone.", &[]) {
        edits.revert(world, unsaved);
    }
    // Before undo, whose shortcut would also match with Shift held.
    if command("Redo", edits.can_redo(), "Ctrl+Y", &[(control | Modifiers::SHIFT, Key::Z), (control, Key::Y)])
    {
        edits.redo(world);
    }
    if command("Undo", edits.can_undo(), "Ctrl+Z", &[(control, Key::Z)]) {
        edits.undo(world);
    }
}
