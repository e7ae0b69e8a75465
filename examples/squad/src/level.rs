//! The level: a yard with a house in it, and a gallery over the house that two ramps lead to.
//!
//! It is the same after half a turn, so neither side has an advantage. Only the western half is listed.

use std::ops::Range;

use avian3d::prelude::*;
use bevy::prelude::*;

use crate::doors::Door;

pub const YARD: Rect = Rect { min: Vec2::new(-20.0, -13.0), max: Vec2::new(20.0, 13.0) };
pub const GALLERY: Rect = Rect { min: Vec2::new(-2.5, -11.0), max: Vec2::new(2.5, 11.0) };
pub const GALLERY_HEIGHT: f32 = 3.0;
/// The western ramp, which rises from its least x to the gallery.
pub const RAMP: Rect = Rect { min: Vec2::new(-10.5, -11.0), max: Vec2::new(-2.5, -8.0) };

const SLAB_THICKNESS: f32 = 0.25;
const WALL_HEIGHT: f32 = GALLERY_HEIGHT - SLAB_THICKNESS;
/// A soldier sees over cover, which stops most of the shots at it.
const COVER_HEIGHT: f32 = 1.1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Material {
    Ground,
    Wall,
    Deck,
    Cover,
    Door,
}

/// A box of the level, in the level's own coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub material: Material,
    pub min: Vec3,
    pub max: Vec3,
}

impl Block {
    fn new(material: Material, x: Range<f32>, y: Range<f32>, z: Range<f32>) -> Self {
        Self { material, min: Vec3::new(x.start, y.start, z.start), max: Vec3::new(x.end, y.end, z.end) }
    }

    fn opposite(self) -> Self {
        let corners = [opposite(self.min), opposite(self.max)];
        Self { min: corners[0].min(corners[1]), max: corners[0].max(corners[1]), ..self }
    }

    fn centre(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn footprint(self) -> Rect {
        Rect::from_corners(self.min.xz(), self.max.xz())
    }
}

/// The matching point in the other half of the level.
pub fn opposite(point: Vec3) -> Vec3 {
    Vec3::new(-point.x, point.y, -point.z)
}

pub fn blocks() -> Vec<Block> {
    let wall = |x, z| Block::new(Material::Wall, x, 0.0..WALL_HEIGHT, z);
    let door = |x, z| Block::new(Material::Door, x, 0.0..WALL_HEIGHT, z);
    let cover = |x, z| Block::new(Material::Cover, x, 0.0..COVER_HEIGHT, z);
    let parapet = |x, z| Block::new(Material::Cover, x, GALLERY_HEIGHT..GALLERY_HEIGHT + COVER_HEIGHT, z);
    let western_half = [
        // The house.
        wall(-6.5..-6.0, -4.5..0.0),
        door(-6.4..-6.1, 0.0..2.5),
        wall(-6.5..-6.0, 2.5..4.5),
        wall(-6.0..-1.5, -4.5..-4.0),
        wall(-6.0..-1.5, 4.0..4.5),
        door(-1.5..1.5, -4.4..-4.1),
        cover(-3.5..-3.0, -2.0..0.0),
        // The gallery's posts and parapets.
        wall(-2.5..-2.0, -11.0..-10.5),
        wall(-2.5..-2.0, 10.5..11.0),
        parapet(-2.5..-2.0, -7.0..-5.0),
        parapet(-2.5..-2.0, -1.0..1.0),
        parapet(-2.5..-2.0, 7.5..9.5),
        // The yard, with a rim to keep grenades in.
        Block::new(Material::Deck, -20.4..-20.0, -1.0..0.4, -13.4..13.4),
        Block::new(Material::Deck, -20.0..20.0, -1.0..0.4, -13.4..-13.0),
        wall(-15.5..-15.0, -2.5..2.5),
        cover(-14.0..-13.0, -7.5..-5.5),
        cover(-14.0..-13.0, 6.0..8.0),
        cover(-11.0..-10.0, 0.5..2.5),
        cover(-9.5..-8.5, -6.5..-4.5),
        cover(-9.5..-8.5, 9.5..11.5),
        cover(-6.0..-5.0, 6.0..8.0),
    ];
    let floor =
        |material, area: Rect, y| Block::new(material, area.min.x..area.max.x, y, area.min.y..area.max.y);
    let floors = [
        floor(Material::Ground, YARD, -1.0..0.0),
        floor(Material::Deck, GALLERY, WALL_HEIGHT..GALLERY_HEIGHT),
    ];
    floors.into_iter().chain(western_half).chain(western_half.map(Block::opposite)).collect()
}

/// The places that soldiers search.
pub fn landmarks() -> impl Iterator<Item = Vec3> {
    let western = [
        Vec3::new(-4.5, 0.0, 1.5),
        Vec3::new(0.0, GALLERY_HEIGHT, -3.0),
        Vec3::new(-3.5, 0.0, 9.0),
        Vec3::new(-12.0, 0.0, -3.0),
    ];
    western.into_iter().chain(western.map(opposite))
}

/// A solid part of the level, for the view to give a mesh.
#[derive(Component)]
pub struct Solid {
    pub material: Material,
    pub size: Vec3,
}

fn solid(material: Material, size: Vec3, transform: Transform) -> impl Bundle {
    (Solid { material, size }, Collider::cuboid(size.x, size.y, size.z), transform)
}

pub fn spawn(world: &mut World, origin: Vec3) {
    for block in blocks() {
        let centre = origin + block.centre();
        let mut entity =
            world.spawn(solid(block.material, block.max - block.min, Transform::from_translation(centre)));
        if block.material == Material::Door {
            entity.insert((RigidBody::Kinematic, Door::new(centre, WALL_HEIGHT)));
        } else {
            entity.insert(RigidBody::Static);
        }
    }

    let slope = Vec3::new(RAMP.width(), GALLERY_HEIGHT, 0.0);
    let tilt = Quat::from_rotation_arc(Vec3::X, slope.normalize());
    let surface_centre = Vec3::new(RAMP.center().x, GALLERY_HEIGHT / 2.0, RAMP.center().y);
    let western = Transform::from_translation(surface_centre - tilt * Vec3::Y * SLAB_THICKNESS / 2.0)
        .with_rotation(tilt);
    let size = Vec3::new(slope.length(), SLAB_THICKNESS, RAMP.height());
    for turn in [0.0, std::f32::consts::PI] {
        let half = Transform::from_translation(origin).with_rotation(Quat::from_rotation_y(turn));
        world.spawn((solid(Material::Deck, size, half * western), RigidBody::Static));
    }
}
