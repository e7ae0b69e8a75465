//! Hashes that are the same in every build, as saved state needs. The standard library's hasher is not.

/// The 64-bit FNV-1a hash of some text.
pub(crate) fn stable_hash(text: &str) -> u64 {
    const OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const PRIME: u64 = 0x0100_0000_01b3;
    text.bytes().fold(OFFSET_BASIS, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(PRIME))
}

/// Combines two numbers into a well-spread seed, so that similar pairs give unrelated results.
pub(crate) fn mix(seed: u64, salt: u64) -> u64 {
    let scramble = |seed: u64| fastrand::Rng::with_seed(seed).u64(..);
    scramble(scramble(seed) ^ salt)
}
