//! The panel that compares and tunes the open map's brains, in the background, while the game goes on.
//!
//! It knows the game only as the [`Scenario`](ganas::scenario::Scenario) that its view gives.

mod compare;
mod job;
mod output;
mod setup;
mod table;
#[cfg(test)]
mod tests;
mod tune;
mod tuned;
mod widgets;
mod workload;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Context, Id, Spinner, Ui, Window, style::ScrollStyle, vec2};

use self::{compare::CompareTab, tune::TuneTab};
pub(super) use self::{job::Job, setup::Setup};
use super::{Playground, canvas::TEXT, current_view};

/// The panel is narrow enough to fit beside the tutorial's page.
const WIDTH: f32 = 516.0;
const MARGIN: f32 = 8.0;

/// The panel's state. It is replaced when another map opens, which stops its work.
#[derive(Resource)]
pub(super) struct Experiments {
    /// The tab that is showing, unless the panel is closed.
    shown: Option<Tab>,
    compare: CompareTab,
    tune: TuneTab,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Compare,
    Tune,
}

impl Experiments {
    /// Starts with amounts of work that suit the game that has just started.
    pub fn new(world: &World) -> Self {
        let view = current_view(world);
        let scenario = view.scenario(world);
        let bots = view.bots(world).len();
        Self {
            shown: None,
            compare: CompareTab::new(workload::for_comparing(&*scenario, bots)),
            tune: TuneTab::new(workload::for_tuning(&*scenario, bots)),
        }
    }

    pub fn is_comparing(&self) -> bool {
        self.compare.is_running()
    }

    pub fn is_tuning(&self) -> bool {
        self.tune.is_running()
    }

    /// Whether a whole comparison has finished on the files as they are now.
    pub fn has_verdict(&self, world: &World) -> bool {
        self.compare.has_verdict(world)
    }
}

/// Adds the bar's buttons, each of which opens or closes its tab.
pub(super) fn show_buttons(ui: &mut Ui, experiments: &mut Experiments) {
    let Experiments { shown, compare, tune } = experiments;
    let mut button = |tab: Tab, title: &str, hint: &str, is_running: bool| {
        let is_shown = *shown == Some(tab);
        if ui.add(Button::new(title).selected(is_shown)).on_hover_text(hint).clicked() {
            *shown = (!is_shown).then_some(tab);
        }
        if is_running && !is_shown {
            ui.add(Spinner::new());
        }
    };
    button(Tab::Compare, "Compare", "Find out which brain does better", compare.is_running());
    button(Tab::Tune, "Tune", "Search for curves that do better", tune.is_running());
}

pub(super) fn show(In(context): In<Option<Context>>, world: &mut World) {
    let Some(context) = context else { return };
    world.resource_scope(|world, mut experiments: Mut<Experiments>| {
        // A result opens the panel again, but does not take the place of the other tab.
        if experiments.compare.collect_result() {
            experiments.shown.get_or_insert(Tab::Compare);
        }
        if experiments.tune.collect_result() {
            experiments.shown.get_or_insert(Tab::Tune);
        }
        if let Some(tab) = experiments.shown {
            show_panel(&context, world, &mut experiments, tab);
        }
    });
}

fn show_panel(context: &Context, world: &mut World, experiments: &mut Experiments, tab: Tab) {
    let corner = world.resource::<Playground>().areas.map.left_top() + vec2(MARGIN, MARGIN);
    let title = match tab {
        Tab::Compare => "Which brain does better?",
        Tab::Tune => "Tune a brain by playing",
    };
    let mut is_open = true;
    let window = Window::new(title)
        .id(Id::new("experiments"))
        .open(&mut is_open)
        .collapsible(false)
        .resizable(false)
        .default_pos(corner)
        .default_size([WIDTH, context.content_rect().bottom() - corner.y - MARGIN]);
    window.show(context, |ui| {
        ui.visuals_mut().override_text_color = Some(TEXT);
        ui.spacing_mut().item_spacing.y = 6.0;
        // A floating scroll bar would hide that a long result goes on.
        ui.spacing_mut().scroll = ScrollStyle::solid();
        ui.set_min_width(ui.available_width());
        match tab {
            Tab::Compare => experiments.compare.show(ui, world),
            Tab::Tune => experiments.tune.show(ui, world),
        }
    });
    if !is_open {
        experiments.shown = None;
    }
}
