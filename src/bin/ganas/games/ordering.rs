//! Choosing the least of several things by a floating-point key.

/// Returns the item with the smallest key. Of several equal ones it returns the first, so the choice is repeatable.
pub fn least_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f32) -> Option<T> {
    let keyed = items.into_iter().map(|item| (key(&item), item));
    let (_, least) = keyed.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    Some(least)
}
