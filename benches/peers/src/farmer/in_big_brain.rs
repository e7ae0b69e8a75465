//! The farmer's scorers and actions in big-brain.

use big_brain::prelude::*;
use old_app::{App, PreUpdate, Update};
use old_ecs::{component::StorageType, prelude::*};

use super::rules::{Chore, Farmer, Progress};

#[derive(Clone, Copy, Debug)]
pub enum Need {
    /// Follows fatigue.
    Rest,
    /// Follows fatigue, but keeps its score while the farmer sleeps.
    RestUntilDone,
    Work,
    Sell,
    Always,
    Nothing,
}

// The derive macros would pick the newer Bevy.
impl Component for Need {
    const STORAGE_TYPE: StorageType = StorageType::Table;
}

impl Component for Chore {
    const STORAGE_TYPE: StorageType = StorageType::Table;
}

impl Resource for Farmer {}

impl ScorerBuilder for Need {
    fn build(&self, commands: &mut Commands, scorer: Entity, _actor: Entity) {
        commands.entity(scorer).insert(*self);
    }
}

impl ActionBuilder for Chore {
    fn build(&self, commands: &mut Commands, action: Entity, _actor: Entity) {
        commands.entity(action).insert(*self);
    }
}

pub fn errand(walk: Chore, work: Chore) -> impl ActionBuilder {
    Steps::build().step(walk).step(work)
}

fn score(
    farmer: Res<Farmer>,
    mut scorers: Query<(&Need, &mut Score)>,
    chores: Query<(&Chore, &ActionState)>,
) {
    let is_sleeping =
        chores.iter().any(|(chore, state)| *chore == Chore::Sleep && *state == ActionState::Executing);
    let half_if = |holds: bool| if holds { 0.5 } else { 0.0 };
    for (need, mut score) in &mut scorers {
        let value = match need {
            Need::RestUntilDone if is_sleeping => score.get(),
            Need::Rest | Need::RestUntilDone => farmer.fatigue as f32 / 100.0,
            Need::Work => half_if(!farmer.has_full_crop()),
            Need::Sell => half_if(farmer.has_full_crop()),
            Need::Always => 0.5,
            Need::Nothing => 0.0,
        };
        score.set(value);
    }
}

fn work(mut farmer: ResMut<Farmer>, mut chores: Query<(&Chore, &mut ActionState)>) {
    farmer.ticks += 1;
    for (chore, mut state) in &mut chores {
        *state = match *state {
            ActionState::Requested => ActionState::Executing,
            ActionState::Cancelled => ActionState::Failure,
            ActionState::Executing => match farmer.work(*chore) {
                Progress::Working => ActionState::Executing,
                Progress::Done => ActionState::Success,
                Progress::Failed => ActionState::Failure,
            },
            _ => continue,
        };
    }
}

pub fn play(farmer: Farmer, thinker: ThinkerBuilder, worked_ticks: usize) -> Farmer {
    let mut app = App::new();
    app.add_plugins(BigBrainPlugin::new(PreUpdate))
        .insert_resource(farmer)
        .add_systems(PreUpdate, score.in_set(BigBrainSet::Scorers))
        // In `BigBrainSet::Actions` it would race with the system that passes a cancellation down to a step.
        .add_systems(Update, work);
    app.world_mut().spawn(thinker);
    while app.world().resource::<Farmer>().needs_more_ticks(worked_ticks) {
        app.update();
    }
    app.world().resource::<Farmer>().clone()
}
