//! Gives the level, the soldiers and the grenades something to look at.

use avian3d::prelude::*;
use bevy::{ecs::system::SystemParam, prelude::*};

use crate::{
    clips::Joint,
    crates::{self, Crate},
    grenades::{self, Grenade},
    level::{Material, Solid},
    soldier::{Side, Soldier},
};

/// The side of a paving stone, in metres.
const TILE: f32 = 2.0;
const GUNMETAL: Color = Color::srgb(0.1, 0.1, 0.12);
const SKIN: Color = Color::srgb(0.9, 0.72, 0.58);

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<RigidBody, Visibility>()
        .register_required_components::<Joint, Visibility>()
        .add_systems(Update, (dress_level, dress_soldiers, dress_grenades, dress_crates));
}

pub(super) fn colour_of(side: Side) -> Color {
    match side {
        Side::Blue => Color::srgb(0.2, 0.52, 1.0),
        Side::Red => Color::srgb(1.0, 0.25, 0.22),
    }
}

#[derive(SystemParam)]
struct Shapes<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
}

impl Shapes<'_> {
    fn painted(
        &mut self,
        mesh: impl Into<Mesh>,
        colour: Color,
    ) -> (Mesh3d, MeshMaterial3d<StandardMaterial>) {
        let material =
            StandardMaterial { base_color: colour, perceptual_roughness: 0.9, reflectance: 0.1, ..default() };
        (Mesh3d(self.meshes.add(mesh)), MeshMaterial3d(self.materials.add(material)))
    }
}

fn dress_level(mut commands: Commands, mut shapes: Shapes, solids: Query<(Entity, &Solid), Added<Solid>>) {
    for (entity, solid) in &solids {
        let colour = match solid.material {
            Material::Ground => Color::srgb(0.2, 0.25, 0.27),
            Material::Wall => Color::srgb(0.52, 0.55, 0.6),
            Material::Deck => Color::srgb(0.33, 0.38, 0.45),
            Material::Cover => Color::srgb(0.62, 0.48, 0.3),
            Material::Door => Color::srgb(0.2, 0.62, 0.56),
        };
        commands.entity(entity).insert(shapes.painted(Cuboid::from_size(solid.size), colour));
        if solid.material == Material::Ground {
            let tile = shapes.painted(Plane3d::new(Vec3::Y, Vec2::splat(0.48 * TILE)), colour.lighter(0.012));
            for centre in tile_centres(solid.size) {
                commands.spawn((tile.clone(), Transform::from_translation(centre), ChildOf(entity)));
            }
        }
    }
}

/// Where the paving stones lie on a box of this size.
fn tile_centres(size: Vec3) -> impl Iterator<Item = Vec3> {
    let along = |length: f32| {
        (0..(length / TILE) as u32).map(move |index| (index as f32 + 0.5) * TILE - length / 2.0)
    };
    along(size.x).flat_map(move |x| along(size.z).map(move |z| Vec3::new(x, size.y / 2.0 + 0.01, z)))
}

fn dress_soldiers(
    mut commands: Commands,
    mut shapes: Shapes,
    joints: Query<(Entity, &Joint), Added<Joint>>,
    parents: Query<&ChildOf>,
    soldiers: Query<&Soldier>,
) {
    for (entity, joint) in &joints {
        let Ok(soldier) = soldiers.get(parents.root_ancestor(entity)) else { continue };
        let uniform = colour_of(soldier.side);
        let mut add = |mesh: Mesh, colour: Color, offset: Vec3| {
            commands.spawn((
                shapes.painted(mesh, colour),
                Transform::from_translation(offset),
                ChildOf(entity),
            ));
        };
        match joint {
            Joint::Body => {
                add(Cuboid::new(0.62, 0.7, 0.38).into(), uniform, Vec3::new(0.0, 1.08, 0.0));
                add(Cuboid::new(0.42, 0.48, 0.2).into(), uniform.darker(0.12), Vec3::new(0.0, 1.12, 0.28));
                add(Sphere::new(0.19).into(), SKIN, Vec3::new(0.0, 1.58, -0.04));
                add(Sphere::new(0.22).into(), uniform.lighter(0.1), Vec3::new(0.0, 1.68, 0.03));
            }
            Joint::LeftLeg | Joint::RightLeg => {
                add(Cuboid::new(0.22, 0.75, 0.24).into(), uniform.darker(0.12), Vec3::new(0.0, -0.375, 0.0));
            }
            Joint::Arms => {
                add(Cuboid::new(0.16, 0.16, 0.55).into(), uniform, Vec3::new(0.3, 0.0, -0.25));
                add(Cuboid::new(0.16, 0.16, 0.55).into(), uniform, Vec3::new(-0.2, -0.05, -0.35));
                add(Cuboid::new(0.12, 0.16, 1.0).into(), GUNMETAL, Vec3::new(0.1, 0.08, -0.65));
            }
        }
    }
}

fn dress_grenades(mut commands: Commands, mut shapes: Shapes, grenades: Query<Entity, Added<Grenade>>) {
    for entity in &grenades {
        let shell = shapes.painted(Sphere::new(1.4 * grenades::SIZE), Color::srgb(0.75, 1.0, 0.2));
        commands.entity(entity).try_insert(shell);
    }
}

fn dress_crates(mut commands: Commands, mut shapes: Shapes, crates: Query<Entity, Added<Crate>>) {
    for entity in &crates {
        let shape = Mesh::from(Cuboid::from_size(crates::SIZE)).translated_by(Vec3::Y * crates::SIZE.y / 2.0);
        commands.entity(entity).insert(shapes.painted(shape, Color::srgb(0.45, 0.62, 0.15)));
    }
}
