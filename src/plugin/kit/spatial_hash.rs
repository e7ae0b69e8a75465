//! Finding what is near a place, at a cost that does not grow with how much there is elsewhere.

use bevy::prelude::*;

/// With no more than this, looking at each is as quick.
const FEW: usize = 16;

/// Things in cubic cells, which are hashed, so that the world may have any size and lie in any plane.
pub(crate) struct SpatialHash<T> {
    things: Vec<(Vec3, T)>,
    side: f32,
    /// The least and the greatest cell that holds anything.
    corners: [IVec3; 2],
    /// Each bucket's last thing, and for each thing its cell and the one before it in its bucket.
    heads: Vec<u32>,
    links: Vec<(IVec3, u32)>,
    found: Vec<u32>,
}

impl<T> Default for SpatialHash<T> {
    fn default() -> Self {
        Self {
            things: Vec::new(),
            side: 1.0,
            corners: default(),
            heads: Vec::new(),
            links: Vec::new(),
            found: Vec::new(),
        }
    }
}

impl<T> SpatialHash<T> {
    /// `reach` is about how far searches will look. It is asked for only if there are many things.
    pub fn fill(&mut self, things: impl Iterator<Item = (Vec3, T)>, reach: impl FnOnce() -> f32) {
        self.things.clear();
        self.things.extend(things);
        if self.things.len() <= FEW {
            return;
        }
        self.side = reach().max(f32::EPSILON);
        self.corners = [IVec3::MAX, IVec3::MIN];
        self.heads.clear();
        self.heads.resize((2 * self.things.len()).next_power_of_two(), u32::MAX);
        self.links.clear();
        for (number, (at, _)) in (0..).zip(&self.things) {
            let cell = self.cell(*at);
            let bucket = self.bucket(cell);
            self.corners = [self.corners[0].min(cell), self.corners[1].max(cell)];
            self.links.push((cell, std::mem::replace(&mut self.heads[bucket], number)));
        }
    }

    fn cell(&self, at: Vec3) -> IVec3 {
        (at / self.side).floor().as_ivec3()
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let hash = cell
            .to_array()
            .iter()
            .fold(0, |hash: u64, part| (hash ^ *part as u32 as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        (hash >> 32) as usize & (self.heads.len() - 1)
    }

    /// Those that are no further than `radius`, in the order in which they were given.
    pub fn within(&mut self, centre: Vec3, radius: f32) -> impl Iterator<Item = &(Vec3, T)> {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let is_near = |number: &u32| self.things[*number as usize].0.distance(centre) <= radius;
        // A little further, for rounding.
        let reach = radius * 1.001 + centre.abs().max_element() * 1e-6;
        let [low, high] =
            [self.cell(centre - reach).max(self.corners[0]), self.cell(centre + reach).min(self.corners[1])];
        let cells = (high.as_vec3() - low.as_vec3() + 1.0).max(Vec3::ZERO).element_product();
        if self.things.len() <= FEW
            || cells > self.things.len() as f32
            || !reach.is_finite()
            || !self.side.is_finite()
        {
            found.extend((0..self.things.len() as u32).filter(is_near));
        } else if cells > 0.0 {
            for cell in (low.z..=high.z).flat_map(|z| {
                (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| IVec3::new(x, y, z)))
            }) {
                let mut number = self.heads[self.bucket(cell)];
                while let Some((own, before)) = self.links.get(number as usize) {
                    found.extend(Some(number).filter(|number| *own == cell && is_near(number)));
                    number = *before;
                }
            }
            found.sort_unstable();
        }
        self.found = found;
        self.found.iter().map(|number| &self.things[*number as usize])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_just_what_looking_at_each_would() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut spatial_hash = SpatialHash::default();
        let mut hits = 0;
        for round in 0..200 {
            let count = rng.usize(..400);
            let flat = [Vec3::ONE, Vec3::new(1.0, 0.0, 1.0)][round % 2];
            let mut point = || match rng.u8(..100) {
                0 => Vec3::NAN,
                1 => Vec3::splat(1e30),
                _ => Vec3::from_array([(); 3].map(|()| f32::from(rng.i8(-30..30)))) * flat,
            };
            let points: Vec<Vec3> = (0..count).map(|_| point()).collect();
            spatial_hash.fill(points.iter().copied().zip(0..), || {
                [5.0, 0.0, 40.0, f32::NAN, f32::INFINITY][round % 5]
            });
            for radius in [0.0, 5.0, 9.0, 100.0, -1.0, f32::INFINITY, f32::NAN] {
                let centre = point();
                let wanted: Vec<usize> =
                    (0..count).filter(|number| points[*number].distance(centre) <= radius).collect();
                assert_eq!(
                    spatial_hash.within(centre, radius).map(|(_, number)| *number).collect::<Vec<_>>(),
                    wanted
                );
                hits += usize::from(radius < 10.0 && !wanted.is_empty());
            }
        }
        assert!(hits > 200);
    }
}
