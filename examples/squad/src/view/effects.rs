//! Tracers and explosions.

use bevy::prelude::*;
use ganas::rewind::is_replaying;

use super::meshes::colour_of;
use crate::{
    GameState,
    grenades::{BLAST_RADIUS, Blast},
    rifles::Shot,
    soldier::Soldier,
};

const TRACER_SECONDS: f32 = 0.16;
const BLAST_SECONDS: f32 = 0.45;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Effects>()
        .add_observer(add_tracer.run_if(not(is_replaying)))
        .add_observer(add_blast.run_if(not(is_replaying)))
        .add_systems(Update, (draw, age.run_if(in_state(GameState::Playing))).chain());
}

#[derive(Resource, Default)]
struct Effects(Vec<Effect>);

struct Effect {
    shape: Shape,
    seconds_left: f32,
}

enum Shape {
    Tracer { from: Vec3, to: Vec3, colour: Color },
    Blast { at: Vec3 },
}

fn add_tracer(shot: On<Shot>, soldiers: Query<&Soldier>, mut effects: ResMut<Effects>) {
    let colour =
        soldiers.get(shot.shooter).map_or(Color::WHITE, |soldier| colour_of(soldier.side).lighter(0.3));
    let shape = Shape::Tracer { from: shot.from, to: shot.to, colour };
    effects.0.push(Effect { shape, seconds_left: TRACER_SECONDS });
}

fn add_blast(blast: On<Blast>, mut effects: ResMut<Effects>) {
    effects.0.push(Effect { shape: Shape::Blast { at: blast.at }, seconds_left: BLAST_SECONDS });
}

fn age(time: Res<Time>, mut effects: ResMut<Effects>) {
    for effect in &mut effects.0 {
        effect.seconds_left -= time.delta_secs();
    }
    effects.0.retain(|effect| effect.seconds_left > 0.0);
}

fn draw(mut gizmos: Gizmos, effects: Res<Effects>) {
    for effect in &effects.0 {
        match effect.shape {
            Shape::Tracer { from, to, colour } => {
                gizmos.line_gradient(from, to, colour.with_alpha(0.2), colour)
            }
            Shape::Blast { at } => {
                let left = effect.seconds_left / BLAST_SECONDS;
                for share in [0.5, 0.75, 1.0] {
                    gizmos.sphere(
                        at,
                        BLAST_RADIUS * share * (1.0 - 0.8 * left),
                        Color::srgba(1.0, 0.9 - 0.5 * share, 0.1, left),
                    );
                }
            }
        }
    }
}
