//! Rules about the source code itself: which folder may import which, and what plain code avoids.
//!
//! These tests only read files, so they need no engine: `cargo test --no-default-features --test source`.

mod imports;
mod layers;
mod macro_paths;
mod module_tree;
mod plain_code;
mod platforms;

use std::path::Path;

fn project_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Fails with one line for each violation.
#[track_caller]
fn assert_no_violations(violations: &[String]) {
    assert!(violations.is_empty(), "\n{}\n", violations.join("\n"));
}
