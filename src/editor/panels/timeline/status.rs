//! The line above the strips, which says what the timeline shows and what it can do.

use bevy::prelude::World;
use bevy_egui::egui::{Label, RichText, Ui};

use crate::{
    editor::{Editor, widgets::style},
    rewind::Rewind,
    text::{t, tr},
};

const NO_REWIND: &str = "This game does not rewind: its programmer has not given it a `Rewind`.";

pub(super) fn show(ui: &mut Ui, world: &World, editor: &mut Editor) {
    if let Some((time, history)) = editor.playback.time.zip(editor.playback.history(world)) {
        let ago = history.now.saturating_sub(time).as_secs_f32();
        ui.label(RichText::new(tr!("{ago} s ago", ago = format!("{ago:.2}"))).color(style::ATTENTION));
    }
    let text = match news_of_rewind(world, editor).or_else(|| changed_decisions(world, editor)) {
        Some(news) => RichText::new(news).color(style::ATTENTION),
        None => RichText::new(advice(world, editor)).weak(),
    };
    ui.add(Label::new(text.small()).truncate());
}

fn news_of_rewind(world: &World, editor: &Editor) -> Option<String> {
    let rewind = world.get_resource::<Rewind>().filter(|_| editor.playback.is_live())?;
    if let Some(share) = rewind.seek_progress() {
        return Some(tr!("Replaying the run: {share}%", share = format!("{:.0}", 100.0 * share)));
    }
    let obstacle = rewind.obstacle().filter(|_| editor.playback.time.is_some());
    editor.panels.ghosts.summary(editor.selected()).or(obstacle.map(ToString::to_string))
}

fn changed_decisions(world: &World, editor: &mut Editor) -> Option<String> {
    let track = editor.playback.history(world)?.track(editor.selected()?)?;
    let review = editor.panels.changed_decisions.review(world, track)?;
    let changed = review.changes.len();
    if changed == 0 {
        let input = review.missing_input.as_ref()?;
        Some(tr!("Older decisions lack {input}, and cannot be taken again", input))
    } else if editor.playback.time.is_some() {
        Some(tr!("{changed} underlined decisions would change", changed))
    } else {
        Some(tr!("Decisions that would now go differently, underlined: {changed}", changed))
    }
}

fn advice(world: &World, editor: &Editor) -> &'static str {
    let can_go_back = world.get_resource::<Rewind>().is_some_and(Rewind::can_go_back);
    match editor.playback.time {
        _ if !editor.playback.is_live() => t("Click a strip to see why."),
        Some(_) if can_go_back => t("The game has gone back. Resume plays on from here."),
        Some(_) => t(NO_REWIND),
        None if can_go_back => t("Drag along a strip to take the game back, and see why."),
        None => t("Click a strip to see why, at any moment of the last minute."),
    }
}
