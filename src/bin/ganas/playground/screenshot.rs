//! `--screenshot`: runs to a moment, takes a picture of the window, and quits.

use std::{path::PathBuf, sync::mpsc::Sender, time::Duration};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use ganas::file::Diagnostic;

use super::{Playground, hurry_to};

/// egui lays out over a few frames, and shaders compile in the background meanwhile.
const FRAMES_TO_SETTLE: u32 = 12;

pub fn take_and_quit(app: &mut App, path: PathBuf, at: Duration, failures: Sender<Diagnostic>) {
    app.world_mut().resource_mut::<Playground>().is_frozen = true;
    app.add_systems(Update, move |world: &mut World, mut frames: Local<u32>| {
        if !hurry_to(world, at) {
            return;
        }
        *frames += 1;
        if !frames.is_multiple_of(FRAMES_TO_SETTLE) {
            return;
        }
        let path = path.clone();
        let failures = failures.clone();
        let save = move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
            let saved = match captured.image.clone().try_into_dynamic().map(|image| image.to_rgb8()) {
                // Nothing has been drawn yet; the next picture will do.
                Ok(image) if image.pixels().all(|pixel| pixel == image.get_pixel(0, 0)) => return,
                Ok(image) => image.save(&path).map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            if let Err(cause) = saved {
                let name = path.to_string_lossy();
                _ = failures.send(Diagnostic::error(&name, format!("cannot write {name}: {cause}")));
            }
            exit.write(AppExit::Success);
        };
        world.spawn(Screenshot::primary_window()).observe(save);
    });
}
