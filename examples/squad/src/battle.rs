//! Setting up a battle, and keeping its score.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_landmass::{NavMeshHandle, prelude::*};
use ganas::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    clips::Clips,
    crates, level, navmesh,
    soldier::{self, SQUAD_SIZE, Side, Soldier},
};

/// Copies of the level are this many metres apart, which is out of sight and hearing.
const YARD_SPACING: f32 = 80.0;
const YARDS_IN_A_ROW: usize = 16;

/// What one side has done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub takedowns: u32,
    pub revivals: u32,
    pub grenades: u32,
    pub shots: u32,
    pub hits: u32,
}

#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Score([Tally; 2]);

impl Score {
    pub fn of(&self, side: Side) -> Tally {
        self.0[side as usize]
    }

    pub fn of_mut(&mut self, side: Side) -> &mut Tally {
        &mut self.0[side as usize]
    }
}

pub struct Battle {
    /// All of the game's chance comes from this, through the bots' seeds.
    pub seed: u64,
    /// The brains of the blue squad and of the red one.
    pub brains: [Handle<BrainFile>; 2],
    /// How many copies of the level there are, each with two squads. More than one is for measuring speed.
    pub yards: usize,
}

impl Battle {
    pub fn start(&self, world: &mut World) {
        world.init_resource::<Score>();
        world.init_resource::<Clips>();
        let mut chance = fastrand::Rng::with_seed(self.seed);
        let archipelago =
            world.spawn(Archipelago3d::new(ArchipelagoOptions::from_agent_radius(soldier::RADIUS))).id();
        let navmesh = world.add_asset(NavMesh3d { nav_mesh: Arc::new(navmesh::build()) });

        for yard in 0..self.yards {
            let origin = yard_origin(yard);
            level::spawn(world, origin);
            crates::spawn(world, origin);
            let island = Island3dBundle {
                island: Island,
                archipelago_ref: ArchipelagoRef3d::new(archipelago),
                nav_mesh: NavMeshHandle(navmesh.clone()),
            };
            world.spawn((island, Transform::from_translation(origin)));

            for (side, brain) in Side::BOTH.into_iter().zip(&self.brains) {
                for number in 0..SQUAD_SIZE {
                    let soldier = Soldier { side, number, yard, whim: chance.u64(..) };
                    soldier::spawn(world, soldier, brain.clone());
                }
            }
        }
    }
}

/// Where the centre of a copy of the level is.
pub fn yard_origin(yard: usize) -> Vec3 {
    Vec3::new((yard % YARDS_IN_A_ROW) as f32, 0.0, (yard / YARDS_IN_A_ROW) as f32) * YARD_SPACING
}
