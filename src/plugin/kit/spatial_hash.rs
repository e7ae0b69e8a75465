//! Finding what is near a place, at a cost that does not grow with how much there is elsewhere.

use bevy::prelude::*;

/// With no more items than this, checking each is as quick as hashing them.
const FEW_ITEMS: usize = 16;
/// Ends a bucket's list.
const NO_ITEM: u32 = u32::MAX;

/// Items in cubic cells, which are hashed, so that the world may have any size and lie in any plane.
pub(crate) struct SpatialHash<T> {
    items: Vec<(Vec3, T)>,
    cell_size: f32,
    /// The corners of the box of cells that hold anything.
    min_cell: IVec3,
    max_cell: IVec3,
    /// The index of the first item in each bucket's linked list.
    heads: Vec<u32>,
    /// Each item's entry in its bucket's list.
    links: Vec<BucketLink>,
    /// The indices that the last search found, kept for their memory.
    found: Vec<u32>,
}

struct BucketLink {
    cell: IVec3,
    next: u32,
}

impl<T> Default for SpatialHash<T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            cell_size: 1.0,
            min_cell: IVec3::ZERO,
            max_cell: IVec3::ZERO,
            heads: Vec::new(),
            links: Vec::new(),
            found: Vec::new(),
        }
    }
}

impl<T> SpatialHash<T> {
    /// Replaces the items. `typical_radius` says about how far searches will look, and is called only if
    /// there are many items.
    pub fn fill(&mut self, items: impl Iterator<Item = (Vec3, T)>, typical_radius: impl FnOnce() -> f32) {
        self.items.clear();
        self.items.extend(items);
        if self.items.len() <= FEW_ITEMS {
            return;
        }

        self.cell_size = typical_radius().max(f32::EPSILON);
        self.min_cell = IVec3::MAX;
        self.max_cell = IVec3::MIN;
        self.heads.clear();
        self.heads.resize((2 * self.items.len()).next_power_of_two(), NO_ITEM);
        self.links.clear();
        for (index, (at, _)) in (0..).zip(&self.items) {
            let cell = self.cell(*at);
            let bucket = self.bucket(cell);
            self.min_cell = self.min_cell.min(cell);
            self.max_cell = self.max_cell.max(cell);
            self.links.push(BucketLink { cell, next: self.heads[bucket] });
            self.heads[bucket] = index;
        }
    }

    fn cell(&self, at: Vec3) -> IVec3 {
        (at / self.cell_size).floor().as_ivec3()
    }

    fn bucket(&self, cell: IVec3) -> usize {
        const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
        let mut hash = 0u64;
        for coordinate in cell.to_array() {
            hash = (hash ^ u64::from(coordinate as u32)).wrapping_mul(MULTIPLIER);
        }
        (hash >> 32) as usize & (self.heads.len() - 1)
    }

    /// The items that are no further than `radius` from `centre`, in the order in which they were given.
    pub fn within(&mut self, centre: Vec3, radius: f32) -> impl Iterator<Item = &(Vec3, T)> {
        let mut found = std::mem::take(&mut self.found);
        found.clear();
        let is_near = |index: &u32| self.items[*index as usize].0.distance(centre) <= radius;

        // The box of cells reaches a little further than the radius, to allow for rounding.
        let reach = radius * 1.001 + centre.abs().max_element() * 1e-6;
        let low = self.cell(centre - reach).max(self.min_cell);
        let high = self.cell(centre + reach).min(self.max_cell);
        let cell_count = (high.as_vec3() - low.as_vec3() + 1.0).max(Vec3::ZERO).element_product();

        let must_check_each = self.items.len() <= FEW_ITEMS
            || cell_count > self.items.len() as f32
            || !reach.is_finite()
            || !self.cell_size.is_finite();
        if must_check_each {
            found.extend((0..self.items.len() as u32).filter(is_near));
        } else if cell_count > 0.0 {
            for cell in cells_between(low, high) {
                let mut index = self.heads[self.bucket(cell)];
                while let Some(link) = self.links.get(index as usize) {
                    if link.cell == cell && is_near(&index) {
                        found.push(index);
                    }
                    index = link.next;
                }
            }
            found.sort_unstable();
        }
        self.found = found;
        self.found.iter().map(|index| &self.items[*index as usize])
    }
}

fn cells_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (low.x..=high.x).map(move |x| IVec3::new(x, y, z));
    (low.z..=high.z).flat_map(move |z| (low.y..=high.y).flat_map(move |y| row(y, z)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_checking_each_item_would() {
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
                let found: Vec<usize> =
                    spatial_hash.within(centre, radius).map(|(_, number)| *number).collect();
                assert_eq!(found, wanted);
                hits += usize::from(radius < 10.0 && !wanted.is_empty());
            }
        }
        assert!(hits > 200);
    }
}
