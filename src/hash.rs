//! A hash that is the same in every build, as saved state needs. The standard one is not.

/// FNV-1a.
pub(crate) fn stable_hash(text: &str) -> u64 {
    let step = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    text.bytes().fold(0xcbf2_9ce4_8422_2325, step)
}

/// A well-spread seed from two numbers, however alike they are to other pairs.
pub(crate) fn mix(seed: u64, salt: u64) -> u64 {
    let once = |seed: u64| fastrand::Rng::with_seed(seed).u64(..);
    once(once(seed) ^ salt)
}
