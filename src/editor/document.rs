//! The text of the files being edited: rewriting it, undo, saving and recovery. Nothing here uses egui.

pub(crate) mod catalog;
pub(crate) mod edits;
pub(crate) mod levels;
pub(crate) mod propose;
pub(crate) mod recovery;
pub(crate) mod registered;
pub(crate) mod rewrite;
