//! The level's navmesh, made of rectangles. A game with a modelled level would bake one, as bevy_rerecast does.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use bevy_landmass::{HeightPolygon, prelude::*};

use crate::level::{self, Block, GALLERY, GALLERY_HEIGHT, Material, RAMP, YARD};

/// The side of a cell, in metres. The navmesh keeps one cell from every wall and edge.
const CELL: f32 = 0.5;
const HEADROOM: f32 = 2.0;

/// A flat area to walk on. It may slope along x.
struct Surface {
    area: Rect,
    western_height: f32,
    eastern_height: f32,
    /// What is in the way on it.
    obstacles: Vec<Rect>,
}

impl Surface {
    fn level(area: Rect, height: f32) -> Self {
        let is_in_the_way = |block: &Block| {
            block.material != Material::Door && block.max.y > height && block.min.y < height + HEADROOM
        };
        let obstacles =
            level::blocks().into_iter().filter(is_in_the_way).map(|block| block.footprint().inflate(CELL));
        Self { area, western_height: height, eastern_height: height, obstacles: obstacles.collect() }
    }

    fn point_at(&self, corner: IVec2) -> Vec3 {
        let place = corner.as_vec2() * CELL;
        let share = (place.x - self.area.min.x) / self.area.width();
        Vec3::new(place.x, self.western_height.lerp(self.eastern_height, share), place.y)
    }

    /// Covers its free cells with rectangles, each as wide and then as long as it can be.
    fn rectangles(&self) -> Vec<IRect> {
        let cells = Rect::from_corners(self.area.min / CELL, self.area.max / CELL).as_irect();
        let mut free = BTreeSet::new();
        for row in cells.min.y..cells.max.y {
            for column in cells.min.x..cells.max.x {
                let centre = (IVec2::new(column, row).as_vec2() + 0.5) * CELL;
                if !self.obstacles.iter().any(|obstacle| obstacle.contains(centre)) {
                    free.insert((row, column));
                }
            }
        }

        let mut rectangles = Vec::new();
        while let Some(&(row, column)) = free.first() {
            let mut rectangle = IRect::new(column, row, column, row);
            while free.contains(&(row, rectangle.max.x)) {
                rectangle.max.x += 1;
            }
            let columns = column..rectangle.max.x;
            while columns.clone().all(|column| free.contains(&(rectangle.max.y, column))) {
                free.retain(|(row, column)| *row != rectangle.max.y || !columns.contains(column));
                rectangle.max.y += 1;
            }
            rectangles.push(rectangle);
        }
        rectangles
    }
}

fn surfaces() -> Vec<Surface> {
    let opposite = |area: Rect| Rect::from_corners(-area.min, -area.max);
    // A ramp is entered at its foot, and is in the way on its other three sides.
    let under_ramp = Rect { min: RAMP.min - Vec2::Y * CELL, max: RAMP.max + CELL };
    let mut yard = Surface::level(YARD.inflate(-CELL), 0.0);
    yard.obstacles.extend([under_ramp, opposite(under_ramp)]);

    let ramp = Rect { min: RAMP.min + Vec2::Y * CELL, max: RAMP.max - Vec2::Y * CELL };
    let landing = Rect::new(ramp.max.x, ramp.min.y, ramp.max.x + CELL, ramp.max.y);
    vec![
        yard,
        Surface::level(GALLERY.inflate(-CELL), GALLERY_HEIGHT),
        Surface::level(landing, GALLERY_HEIGHT),
        Surface::level(opposite(landing), GALLERY_HEIGHT),
        Surface { area: ramp, western_height: 0.0, eastern_height: GALLERY_HEIGHT, obstacles: Vec::new() },
        Surface {
            area: opposite(ramp),
            western_height: GALLERY_HEIGHT,
            eastern_height: 0.0,
            obstacles: Vec::new(),
        },
    ]
}

fn corners(rectangle: IRect) -> [IVec2; 4] {
    let IRect { min, max } = rectangle;
    [min, IVec2::new(max.x, min.y), max, IVec2::new(min.x, max.y)]
}

/// Every corner of a cell on a rectangle's outline, in order.
fn outline(rectangle: IRect) -> impl Iterator<Item = IVec2> {
    let corners = corners(rectangle);
    (0..4).flat_map(move |side| {
        let along = corners[(side + 1) % 4] - corners[side];
        (0..along.abs().max_element()).map(move |cell| corners[side] + along.signum() * cell)
    })
}

pub fn build() -> ValidNavigationMesh3d {
    let surfaces = surfaces();
    let mut rectangles = Vec::new();
    for surface in &surfaces {
        rectangles.extend(surface.rectangles().into_iter().map(|rectangle| (surface, rectangle)));
    }

    let in_centimetres = |point: Vec3| (point * 100.0).round().as_ivec3().to_array();
    let mut vertices = Vec::new();
    let mut vertex_at = BTreeMap::new();
    let mut heights =
        HeightNavigationMesh3d { polygons: Vec::new(), vertices: Vec::new(), triangles: Vec::new() };
    for (surface, rectangle) in &rectangles {
        let points = corners(*rectangle).map(|corner| surface.point_at(corner));
        for point in points {
            vertex_at.entry(in_centimetres(point)).or_insert_with(|| {
                vertices.push(point);
                vertices.len() - 1
            });
        }
        heights.polygons.push(HeightPolygon {
            base_vertex_index: heights.vertices.len() as u32,
            vertex_count: 4,
            base_triangle_index: heights.triangles.len() as u32,
            triangle_count: 2,
        });
        heights.vertices.extend(points);
        heights.triangles.extend([[0, 1, 2], [0, 2, 3]]);
    }

    // Polygons join where they share two vertices, so each also gets its neighbours' corners that lie on its sides.
    let mut polygons = Vec::new();
    for (surface, rectangle) in &rectangles {
        let vertex = |corner| vertex_at.get(&in_centimetres(surface.point_at(corner))).copied();
        polygons.push(outline(*rectangle).filter_map(vertex).collect());
    }
    let polygon_type_indices = vec![0; polygons.len()];
    let mesh = NavigationMesh3d { vertices, polygons, polygon_type_indices, height_mesh: Some(heights) };
    mesh.validate().expect("rectangles are convex")
}
