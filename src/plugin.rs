//! Bots in a Bevy game: assets, inputs, actions, senses and stock actions.
//!
//! [`GanasPlugin`] makes [`Bot`]s decide. [`GanasApp`] names the game's inputs and actions.
//! [`StockPlugin`] adds senses and ready-made actions on any [`Terrain`], and [`GridPlugin`] is
//! that with a grid and a mover built in.

mod actions;
mod app;
mod assets;
mod blackboard;
mod bot;
mod bound;
mod clock;
mod decide;
mod diagnostics;
mod entity_map;
mod headless;
mod history;
mod inputs;
mod kit;
mod link;
mod options;
mod profile;
mod registry;
#[cfg(feature = "editor")]
mod run_start;
mod serde_tuple;
mod snapshot;
mod target;

use bevy::{
    asset::AssetTrackingSystems,
    ecs::{
        component::Mutable,
        schedule::{InternedScheduleLabel, ScheduleLabel},
    },
    prelude::*,
};

pub use actions::{
    instant::Call,
    parameters::ActionProgress,
    run::{Run, Ticket},
};
pub use app::GanasApp;
pub use assets::{BrainFile, CurveFile};
pub use blackboard::{Blackboard, Fact, Group, GroupBlackboards};
pub use bot::{
    Bot,
    cadence::Cadence,
    events::{ActionEnded, ActionStarted, NodeEnded, NodeStarted},
    suspend::BotPaused,
};
pub use decide::{DecisionBudget, DecisionCosts, inspect};
pub use diagnostics::GanasDiagnosticsPlugin;
pub use history::History;
pub use inputs::into_input::{InputValue, IntoInput};
pub use kit::{
    grid::{GridPlugin, GridTerrain, GridWalker, PathRequests},
    learning::{Experience, Lessons, target_experience},
    messages::{BotMessage, Inbox, Outbox},
    mover::{Approach, Mover},
    pooling::reset_bot,
    senses::{
        Facing, Hearing, Memory, Noise, Noises, Noticeable, Recollection, SenseSettings, Sight, remembered,
    },
    spatial::{Influence, InfluenceMaps, SpatialPlugin},
    squads::Squad,
    stock::{
        Attack, Hit, MoveTo, Patrol, PatrolRoute, RunAway, StockPlugin, UseObject, Used, Wait, Wander,
        Whereabouts,
    },
    terrain::{GroundShape, SightLine, Terrain},
    usable::{Reservations, Usable},
};
pub use link::{Brains, LinkState};
pub use options::{CarriedOptions, LevelOptions};
pub use snapshot::SavedBots;
pub use target::{Target, WorldPositions, target_distance};

pub use crate::controller::Inspection;

#[cfg(any(feature = "avian3d", feature = "landmass"))]
pub(crate) use self::kit::ground_search;
#[cfg(any(feature = "overlay", feature = "editor"))]
pub(crate) use self::kit::spatial::{HeatMap, heat_map};
#[cfg(feature = "animation")]
pub(crate) use self::kit::stock::{ClipCue, ClipLengths};
#[cfg(any(feature = "animation", feature = "landmass"))]
pub(crate) use self::link::setup::SetupMistake;
#[cfg(feature = "editor")]
pub(crate) use self::{
    clock::Clock,
    link::{registered, versions},
    profile::{BrainProfile, Profile, Profiler},
    run_start::{have_bots_their_files, reset_counters},
};
#[cfg(feature = "overlay")]
pub(crate) use self::{
    decide::{ScoredCandidate, score_candidates},
    kit::senses::sight::{Viewpoint, Viewpoints},
};
pub(crate) use self::{
    headless::{disable_hot_reload, wait_for_files},
    history::{BotDither, HISTORY_LENGTH, Moment, Track, name_of},
    inputs::pins::Pins,
    link::hot_reload::{AssetFolder, ReadsFromStorage},
    target::world_position,
};
#[cfg(feature = "landmass")]
pub(crate) use self::{
    kit::{mover::HasWalker, steering},
    snapshot::{add_part, components::ComponentPart},
};

/// The steps of a bot's tick. They run in this order, in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GanasSystems {
    /// Sight and hearing fill each [`Memory`].
    Sense,
    /// Inputs are read, bots decide, and actions are stopped and then started.
    Decide,
    /// The systems of lasting actions. Put yours here.
    Act,
    /// [`Mover`]s are moved. Put your own mover here.
    Move,
}

/// Loads brains and curves, and makes [`Bot`]s decide. Add it after Bevy's `AssetPlugin`.
#[derive(Debug)]
pub struct GanasPlugin {
    schedule: InternedScheduleLabel,
    hot_reload: bool,
    threads: usize,
}

impl GanasPlugin {
    /// Runs bots in a schedule of your choice. The default is `FixedUpdate`.
    pub fn new(schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), hot_reload: cfg!(debug_assertions), threads: usize::MAX }
    }

    /// Whether files that change on disk are loaded again. The default is yes in a debug build.
    ///
    /// This needs no feature of Bevy's.
    #[must_use]
    pub fn with_hot_reload(self, hot_reload: bool) -> Self {
        Self { hot_reload, ..self }
    }

    /// The most threads that decide. By default a crowd of some thousands takes all of Bevy's compute pool.
    ///
    /// Decisions are the same on any number, unless an input keeps state of its own from one bot to the next.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Forgets a game's inputs, actions and sets of targets, so that another game can take its place in this
    /// world.
    ///
    /// Despawn the bots and remove their schedule first. Then move the world into a new `App`, and add this
    /// plugin and the next game to that. Loaded files stay, with their unsaved edits, and are linked again.
    pub fn unload(world: &mut World) {
        world.remove_resource::<GroupBlackboards>();
        world.remove_resource::<Outbox>();
        world.remove_resource::<actions::Actions>();
        world.remove_resource::<inputs::Readers>();
        world.remove_resource::<clock::Clock>();
        world.remove_resource::<bot::events::Announcer>();
        world.remove_resource::<decide::SeedsGiven>();
        world.remove_resource::<decide::BudgetTicks>();
        world.remove_resource::<kit::squads::SquadMembers>();
        if let Some(mut brains) = world.get_resource_mut::<Brains>() {
            brains.unbind();
        }
    }

    /// Adds the part that outlives [`unload`](Self::unload): loading, linking and reloading files.
    fn add_file_loading(&self, app: &mut App) {
        assets::register(app);
        let folder = link::hot_reload::AssetFolder::of(app);
        let link_files = link::link_files.run_if(link::uses_current_files);
        let linking = (options::load_new_option_files, link::expect_failed_brains, link_files).chain();
        let brains = Brains::for_assets(app.get_added_plugins::<AssetPlugin>().first().copied());
        app.insert_resource(folder)
            .insert_resource(brains)
            .add_systems(PreUpdate, linking.after(AssetTrackingSystems));
        if self.hot_reload {
            app.add_systems(PreUpdate, link::hot_reload::reload_changed_files.after(link::link_files));
        }
    }
}

impl Default for GanasPlugin {
    fn default() -> Self {
        Self::new(FixedUpdate)
    }
}

/// The schedule that bots run in, for the plugins that build on [`GanasPlugin`].
#[derive(Resource)]
struct BotSchedule(InternedScheduleLabel);

pub(crate) fn bot_schedule(app: &App) -> InternedScheduleLabel {
    app.world().get_resource::<BotSchedule>().expect("add GanasPlugin before the other Ganas plugins").0
}

/// Lends a closure both the world and one of its resources. Unlike `resource_scope`, this does not mark it as
/// changed.
fn with_resource<R, T>(world: &mut World, borrower: impl FnOnce(&mut World, &mut R) -> T) -> T
where
    R: Resource<Mutability = Mutable> + Default,
{
    let mut resource = std::mem::take(world.resource_mut::<R>().bypass_change_detection());
    let result = borrower(world, &mut resource);
    *world.resource_mut::<R>().bypass_change_detection() = resource;
    result
}

impl Plugin for GanasPlugin {
    fn build(&self, app: &mut App) {
        assert!(
            app.world().contains_resource::<AssetServer>(),
            "add DefaultPlugins, or MinimalPlugins and AssetPlugin, before GanasPlugin"
        );
        if !app.world().contains_resource::<Brains>() {
            self.add_file_loading(app);
        }
        let kit_readers = inputs::KitReaders {
            message: kit::messages::read_freshness,
            tactic: kit::squads::read_place,
            measure: kit::spatial::read_measure,
            places: kit::spatial::find_places,
        };
        let steps = (GanasSystems::Sense, GanasSystems::Decide, GanasSystems::Act, GanasSystems::Move);
        app.insert_resource(BotSchedule(self.schedule))
            .insert_resource(kit_readers)
            .insert_resource(snapshot::SnapshotParts::default())
            .insert_resource(inputs::claims::Claims::default())
            .insert_resource(inputs::option_sources::OptionSources::default())
            .init_resource::<GroupBlackboards>()
            .init_resource::<Outbox>()
            .init_resource::<actions::Actions>()
            .init_resource::<inputs::Readers>()
            .insert_resource(decide::MaxThreads(self.threads))
            .init_resource::<clock::Clock>()
            .init_resource::<decide::SeedsGiven>()
            .init_resource::<decide::BudgetTicks>()
            .init_resource::<kit::squads::SquadMembers>()
            .register_type::<Bot>()
            .register_type::<BotPaused>()
            .register_type::<CarriedOptions>()
            .register_type::<LevelOptions>()
            .add_observer(bot::suspend::suspend_on_add)
            .configure_sets(self.schedule, steps.chain().run_if(clock::is_running))
            .add_systems(
                self.schedule,
                (
                    clock::tick,
                    kit::messages::fade,
                    kit::messages::deliver,
                    options::update_options,
                    kit::spatial::update,
                    kit::squads::update_squads,
                    decide::decide,
                )
                    .chain()
                    .in_set(GanasSystems::Decide),
            );
        kit::register(app);
    }
}
