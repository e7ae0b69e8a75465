//! The Tune tab: choosing what to tune, and running the search.

use bevy::prelude::*;
use bevy_egui::egui::{ComboBox, ScrollArea, Ui, WidgetInfo, WidgetType};
use ganas::{
    file::Diagnostics,
    platform,
    scenario::{Better, Contender, Measure, Runner, Scenario, Tuning, TuningPlan, shell_quoted},
    tune::{Goal, NumberKind},
};

use super::{
    job::Job,
    setup::Setup,
    tuned::TunedBrain,
    widgets::{self, ATTENTION},
    workload::TuneWorkload,
};
use crate::playground::current_view;

const MAX_COUNT: u64 = 100_000;

pub struct TuneTab {
    /// The slot of the brain to tune. If the map has no such slot, its first is used.
    slot: String,
    measure: Option<Measure>,
    /// The way to move a measure that has no better direction of its own.
    neutral_direction: Better,
    /// Whether every kind of number moves, and not only those of the search's default.
    moves_everything: bool,
    workload: TuneWorkload,
    running: Option<Running>,
    outcome: Option<Outcome>,
}

/// One search, as it was asked for.
#[derive(Clone)]
pub struct TuneRequest {
    pub setup: Setup,
    pub slot: String,
    measure: Measure,
    direction: Better,
    moves_everything: bool,
    workload: TuneWorkload,
}

struct Running {
    job: Job<Result<Tuning, Diagnostics>>,
    request: TuneRequest,
}

enum Outcome {
    Tuned(Box<TunedBrain>),
    Stopped,
    Failed(Diagnostics),
}

impl TuneTab {
    pub fn new(workload: TuneWorkload) -> Self {
        Self {
            slot: String::new(),
            measure: None,
            neutral_direction: Better::More,
            moves_everything: false,
            workload,
            running: None,
            outcome: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    /// Returns whether the work has just ended.
    pub fn collect_result(&mut self) -> bool {
        let Some(Running { job, request }) = &mut self.running else { return false };
        let Some(result) = job.take_result() else { return false };
        self.outcome = Some(match result.unwrap_or_else(|panic| Err(panic.into())) {
            Ok(tuning) => Outcome::Tuned(Box::new(TunedBrain::new(request.clone(), tuning))),
            Err(_) if job.was_stopped() => Outcome::Stopped,
            Err(errors) => Outcome::Failed(errors),
        });
        self.running = None;
        true
    }

    pub fn show(&mut self, ui: &mut Ui, world: &mut World) {
        let scenario = current_view(world).scenario(world);
        ui.label("This plays many variants of a brain's curves, unseen, and offers you the best.");
        if platform::IS_BROWSER {
            ui.colored_label(ATTENTION, "It takes minutes on every core, so it runs on the desktop only.");
            widgets::command(ui, "Download your work, and open it there:", "ganas play ganas-work.zip");
            return;
        }
        ui.add_enabled_ui(self.running.is_none(), |ui| {
            ui.horizontal_wrapped(|ui| self.show_goal(ui, &*scenario));
            ui.horizontal_wrapped(|ui| self.show_workload(ui, &*scenario));
        });

        let obstacle = self.measure.is_none().then_some("Choose a measure first.");
        if let Some(running) = &self.running {
            running.job.show(ui, "Gives up the search");
        } else if widgets::start_button(ui, world, "Start tuning", obstacle)
            && let Some(measure) = self.measure
        {
            self.start(world, measure);
        }

        let Some(outcome) = &mut self.outcome else { return };
        ui.separator();
        ScrollArea::vertical().auto_shrink([false, true]).show(ui, |ui| match outcome {
            Outcome::Tuned(tuned) => tuned.show(ui, world),
            Outcome::Stopped => _ = ui.colored_label(ATTENTION, "Stopped. No file has changed."),
            Outcome::Failed(errors) => widgets::diagnostics(ui, errors),
        });
    }

    /// The choices read as a sentence, such as "Tune red to lower deaths".
    fn show_goal(&mut self, ui: &mut Ui, scenario: &dyn Scenario) {
        let contenders = scenario.contenders();
        let brains: Vec<(&str, &str)> = contenders.iter().flat_map(Contender::brains).collect();
        if brains.iter().all(|(slot, _)| *slot != self.slot) {
            self.slot = brains.first().map(|(slot, _)| (*slot).to_owned()).unwrap_or_default();
        }
        ui.label("Tune");
        menu(ui, "brain to tune", &self.slot.clone(), |ui| {
            for (slot, path) in brains {
                ui.selectable_value(&mut self.slot, slot.to_owned(), slot).on_hover_text(path);
            }
        });

        ui.label("to");
        match self.measure.map(|measure| measure.better()) {
            None => _ = ui.label("improve"),
            Some(Some(better)) => _ = ui.label(verb(better)),
            Some(None) => {
                for direction in [Better::More, Better::Less] {
                    ui.selectable_value(&mut self.neutral_direction, direction, verb(direction));
                }
            }
        }

        let mut measures = scenario.measures();
        let directed: Vec<&Measure> = measures.iter().filter(|measure| measure.better().is_some()).collect();
        if let [only] = directed[..] {
            self.measure.get_or_insert(*only);
        }
        if !measures.contains(&Measure::SWITCHES) {
            measures.push(Measure::SWITCHES);
        }
        menu(ui, "measure to tune", self.measure.map_or("a measure", |measure| measure.name()), |ui| {
            for measure in measures {
                ui.selectable_value(&mut self.measure, Some(measure), measure.name());
            }
        });
    }

    fn show_workload(&mut self, ui: &mut Ui, scenario: &dyn Scenario) {
        let TuneWorkload { rounds, seeds, test_seeds, seconds } = &mut self.workload;
        let hint = "Each round tries about two dozen variants, near the best of the last round.";
        widgets::number_field(ui, rounds, 1..=MAX_COUNT, "rounds", hint);
        widgets::number_field(ui, seeds, 1..=MAX_COUNT, "seeds", "How many seeds each variant plays");
        let hint = "How many fresh seeds the result is tested on, to tell a gain from luck";
        widgets::number_field(ui, test_seeds, 2..=MAX_COUNT, "test seeds", hint);
        widgets::seconds_field(ui, seconds, scenario);
        let hint = "Also move keys sideways, modifiers, momentum, and the numbers in conditions. It needs more rounds.";
        ui.checkbox(&mut self.moves_everything, "every number").on_hover_text(hint);
    }

    fn start(&mut self, world: &World, measure: Measure) {
        let request = TuneRequest {
            setup: Setup::capture(world),
            slot: self.slot.clone(),
            measure,
            direction: measure.better().unwrap_or(self.neutral_direction),
            moves_everything: self.moves_everything,
            workload: self.workload,
        };
        let search = request.clone();
        let job = Job::start(async move |progress| {
            search.run(&search.setup.runner(search.workload.seconds, progress))
        });
        self.running = Some(Running { job, request });
        self.outcome = None;
    }
}

impl TuneRequest {
    fn run(&self, runner: &Runner) -> Result<Tuning, Diagnostics> {
        let goal = match self.direction {
            Better::More => Goal::Most,
            Better::Less => Goal::Least,
        };
        let mut plan = TuningPlan::new(self.measure.name())
            .with_slot(&self.slot)
            .with_goal(goal)
            .with_rounds(self.workload.rounds as usize)
            .with_seeds(self.workload.seeds)
            .with_test_seeds(self.workload.test_seeds);
        if self.moves_everything {
            use NumberKind::{Heights, Limits, Modifiers, Positions};
            plan = plan.with_moving(&[Heights, Positions, Modifiers, Limits]);
        }
        runner.tune(&plan)
    }

    pub fn command(&self) -> String {
        let TuneWorkload { rounds, seeds, test_seeds, seconds } = self.workload;
        let flag = match self.direction {
            Better::More => "--more",
            Better::Less => "--less",
        };
        let moving = if self.moves_everything { " --move heights,positions,modifiers,limits" } else { "" };
        format!(
            "{} --contender {} {flag} {} --rounds {rounds} --seeds {seeds} --test-seeds {test_seeds} \
             --seconds {seconds}{moving} --out tuned",
            self.setup.command("tune"),
            shell_quoted(&self.slot),
            shell_quoted(self.measure.name()),
        )
    }
}

fn verb(direction: Better) -> &'static str {
    match direction {
        Better::More => "raise",
        Better::Less => "lower",
    }
}

fn menu(ui: &mut Ui, name: &str, chosen: &str, items: impl FnOnce(&mut Ui)) {
    let menu = ComboBox::from_id_salt(name).selected_text(chosen).height(400.0).show_ui(ui, items);
    menu.response.widget_info(|| WidgetInfo::labeled(WidgetType::ComboBox, true, name));
}
