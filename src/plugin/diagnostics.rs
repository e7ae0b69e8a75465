//! The cost of bots, in Bevy's diagnostics.

use bevy::{
    diagnostic::{Diagnostic, DiagnosticMeasurement, DiagnosticPath, DiagnosticsStore, RegisterDiagnostic},
    platform::time::Instant,
    prelude::*,
};

use super::{GanasSystems, bot_schedule};

/// Adds a measurement of each step of the bots' tick to Bevy's `DiagnosticsStore`, where
/// `LogDiagnosticsPlugin` and overlays find it. Add it after [`GanasPlugin`](super::GanasPlugin).
///
/// A step's time runs from its first system to its last. It includes the game's own systems in that set, and
/// any others that Bevy runs meanwhile.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct GanasDiagnosticsPlugin;

impl GanasDiagnosticsPlugin {
    /// The milliseconds that [`GanasSystems::Sense`] took.
    pub const SENSE_TIME: DiagnosticPath = DiagnosticPath::const_new("ganas/sense_time");
    /// The milliseconds that [`GanasSystems::Decide`] took.
    pub const DECIDE_TIME: DiagnosticPath = DiagnosticPath::const_new("ganas/decide_time");
    /// The milliseconds that [`GanasSystems::Act`] took.
    pub const ACT_TIME: DiagnosticPath = DiagnosticPath::const_new("ganas/act_time");
    /// The milliseconds that [`GanasSystems::Move`] took.
    pub const MOVE_TIME: DiagnosticPath = DiagnosticPath::const_new("ganas/move_time");
    /// How many decisions were made.
    pub const DECISIONS: DiagnosticPath = DiagnosticPath::const_new("ganas/decisions");
    /// How many bots looked around.
    pub const LOOKS: DiagnosticPath = DiagnosticPath::const_new("ganas/looks");
    /// How many lines of sight those bots asked the terrain about.
    pub const SIGHT_RAYS: DiagnosticPath = DiagnosticPath::const_new("ganas/sight_rays");
}

/// What the latest tick did. The resource exists only with [`GanasDiagnosticsPlugin`].
#[derive(Resource, Default)]
pub(crate) struct TickCounts {
    pub decisions: usize,
    pub looks: usize,
    pub sight_rays: usize,
}

/// When the current step began.
#[derive(Resource)]
struct StepStart(Instant);

impl Plugin for GanasDiagnosticsPlugin {
    fn build(&self, app: &mut App) {
        use GanasSystems::{Act, Decide, Move, Sense};

        for path in [Self::SENSE_TIME, Self::DECIDE_TIME, Self::ACT_TIME, Self::MOVE_TIME] {
            app.register_diagnostic(Diagnostic::new(path).with_suffix("ms"));
        }
        for path in [Self::DECISIONS, Self::LOOKS, Self::SIGHT_RAYS] {
            app.register_diagnostic(Diagnostic::new(path));
        }
        let systems = (
            begin_tick.before(Sense),
            end_step(Self::SENSE_TIME).after(Sense).before(Decide),
            end_step(Self::DECIDE_TIME).after(Decide).before(Act),
            end_step(Self::ACT_TIME).after(Act).before(Move),
            (end_step(Self::MOVE_TIME), record_counts).chain().after(Move),
        );
        let schedule = bot_schedule(app);
        app.init_resource::<TickCounts>()
            .insert_resource(StepStart(Instant::now()))
            .add_systems(schedule, systems.chain().ambiguous_with_all());
    }
}

fn record(store: &mut DiagnosticsStore, path: &DiagnosticPath, value: f64) {
    if let Some(diagnostic) = store.get_mut(path).filter(|diagnostic| diagnostic.is_enabled) {
        diagnostic.add_measurement(DiagnosticMeasurement { time: Instant::now(), value });
    }
}

fn begin_tick(mut start: ResMut<StepStart>, mut counts: ResMut<TickCounts>) {
    *counts = TickCounts::default();
    start.0 = Instant::now();
}

fn end_step(path: DiagnosticPath) -> impl FnMut(ResMut<StepStart>, ResMut<DiagnosticsStore>) {
    move |mut start, mut store| {
        record(&mut store, &path, start.0.elapsed().as_secs_f64() * 1000.0);
        start.0 = Instant::now();
    }
}

fn record_counts(counts: Res<TickCounts>, mut store: ResMut<DiagnosticsStore>) {
    record(&mut store, &GanasDiagnosticsPlugin::DECISIONS, counts.decisions as f64);
    record(&mut store, &GanasDiagnosticsPlugin::LOOKS, counts.looks as f64);
    record(&mut store, &GanasDiagnosticsPlugin::SIGHT_RAYS, counts.sight_rays as f64);
}
