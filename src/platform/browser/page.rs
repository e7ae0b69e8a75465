//! What a page must do for the editor, which a window does by itself. `page.js` has the listeners.

use std::{io, path::PathBuf};

use wasm_bindgen::prelude::wasm_bindgen;

use super::files::{TEMPORARY_FOLDER, write};
use crate::platform::too_large;

/// A page's memory is small, and a file is copied a few times on its way in.
const MAX_DROPPED_BYTES: u32 = 64 << 20;

#[wasm_bindgen(module = "/src/platform/browser/page.js")]
extern "C" {
    type DroppedFile;

    #[wasm_bindgen(method, getter)]
    fn name(this: &DroppedFile) -> String;
    #[wasm_bindgen(method, getter)]
    fn bytes(this: &DroppedFile) -> Option<Vec<u8>>;
    #[wasm_bindgen(method, getter, js_name = isTooLarge)]
    fn is_too_large(this: &DroppedFile) -> bool;

    #[wasm_bindgen(js_name = takeDroppedFile)]
    fn take_dropped_file(max_bytes: u32) -> Option<DroppedFile>;
    #[wasm_bindgen(js_name = startTyping)]
    fn start_typing(x: f32, y: f32);
    #[wasm_bindgen(js_name = stopTyping)]
    fn stop_typing();
}

/// The files that have been dropped on the canvas since the last call, as temporary copies. An error names its file.
pub fn take_dropped_files() -> Vec<io::Result<PathBuf>> {
    let copy = |file: DroppedFile| {
        let name = file.name();
        let Some(bytes) = file.bytes() else {
            let cause = match file.is_too_large() {
                true => too_large(MAX_DROPPED_BYTES.into()).to_string(),
                false => "it cannot be read; if it is a folder, drop a zip of it".to_owned(),
            };
            return Err(io::Error::other(format!("{name}: {cause}")));
        };
        let path = PathBuf::from(TEMPORARY_FOLDER).join(name);
        write(&path, &bytes).map(|()| path)
    };
    std::iter::from_fn(|| take_dropped_file(MAX_DROPPED_BYTES)).map(copy).collect()
}

/// Says where the cursor of the text field that has the focus is, if one has.
pub fn set_text_cursor(position: Option<[f32; 2]>) {
    match position {
        Some([x, y]) => start_typing(x, y),
        None => stop_typing(),
    }
}
