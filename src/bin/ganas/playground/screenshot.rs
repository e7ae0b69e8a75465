//! `--screenshot`: runs to a moment, takes a picture of the window, and quits.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
    sync::mpsc::Sender,
    time::Duration,
};

use bevy::{
    image::ImageFormat,
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use ganas::file::{Diagnostic, write_bytes};

use super::{Playground, fast_forward};

/// egui lays out over a few frames, and shaders compile in the background meanwhile.
const FRAMES_TO_SETTLE: u32 = 12;

pub fn take_and_quit(app: &mut App, path: PathBuf, at: Duration, failures: Sender<Diagnostic>) {
    let save_and_quit = move |captured: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>| {
        match save(&captured.image, &path) {
            Ok(Picture::Blank) => return,
            Ok(Picture::Saved) => {}
            Err(cause) => {
                let name = path.to_string_lossy();
                _ = failures.send(Diagnostic::error(&name, format!("cannot write {name}: {cause}")));
            }
        }
        exit.write(AppExit::Success);
    };
    let take_pictures = move |world: &mut World, mut frames: Local<u32>| {
        if !fast_forward(world, at) {
            return;
        }
        *frames += 1;
        if frames.is_multiple_of(FRAMES_TO_SETTLE) {
            world.spawn(Screenshot::primary_window()).observe(save_and_quit.clone());
        }
    };
    app.world_mut().resource_mut::<Playground>().is_frozen = true;
    app.add_systems(Update, take_pictures);
}

enum Picture {
    Saved,
    /// Nothing has been drawn yet, so a later picture is needed.
    Blank,
}

fn save(image: &Image, path: &Path) -> Result<Picture, String> {
    let image = image.clone().try_into_dynamic().map_err(|error| error.to_string())?.to_rgb8();
    if image.pixels().all(|pixel| pixel == image.get_pixel(0, 0)) {
        return Ok(Picture::Blank);
    }
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let format = ImageFormat::from_extension(&extension).and_then(|format| format.as_image_crate_format());
    let mut encoded = Cursor::new(Vec::new());
    image
        .write_to(&mut encoded, format.ok_or("its name must end in .png")?)
        .map_err(|error| error.to_string())?;
    write_bytes(path, encoded.get_ref()).map_err(|error| error.to_string())?;
    Ok(Picture::Saved)
}
