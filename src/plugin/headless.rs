//! Loading files for a run that has no frames to spare for that.

use bevy::{asset::handle_internal_asset_events, prelude::*};

use super::options::load_option_files;
use super::{AssetFolder, Bot, BrainFile, Brains, LinkState, Squad, link::link_files};
use crate::platform::wait_briefly;

/// Stops a file that is saved during a run from changing that run.
pub(crate) fn disable_hot_reload(world: &mut World) {
    world.insert_resource(AssetFolder::none());
}

/// Waits until these brains, and those of all bots, squads and options, are linked or found to be broken.
///
/// None of the game's systems run meanwhile, so the speed of the disk cannot change the run.
/// Returns false if they cannot be waited for; see [`wait_briefly`].
pub(crate) async fn wait_for_files(world: &mut World, mut wanted: Vec<Handle<BrainFile>>) -> bool {
    wanted.extend(world.query::<&Bot>().iter(world).map(|bot| bot.brain().clone()));
    wanted.extend(world.query::<&Squad>().iter(world).map(|squad| squad.tactic().clone()));
    wanted.extend(load_option_files(world));
    wanted.sort_by_key(Handle::id);
    wanted.dedup();
    // A default handle has neither a path nor an asset, and would be waited for without end.
    wanted.retain(|brain| brain.path().is_some() || world.resource::<Assets<BrainFile>>().contains(brain));
    for brain in &wanted {
        world.resource_mut::<Brains>().expect_brain(brain);
    }

    loop {
        handle_internal_asset_events(world);
        link_files(world);
        let brains = world.resource::<Brains>();
        let server = world.resource::<AssetServer>();
        let is_linking = wanted.iter().any(|brain| brains.state(brain) == LinkState::Loading);
        let is_reading = brains.files().any(|(file, _)| server.load_state(file).is_loading());
        if !is_linking && !is_reading {
            return true;
        }
        if !wait_briefly().await {
            return false;
        }
    }
}
