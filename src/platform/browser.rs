//! A page in a browser, which has one thread and no disk.

mod files;
mod local_storage;
mod lock;
#[cfg(feature = "editor")]
pub(crate) mod page;
mod slices;

use std::{
    io,
    path::{Path, PathBuf},
};

use js_sys::{Array, Date, Math, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, HtmlAnchorElement, Url};

pub(crate) use self::{files::*, lock::Lock, slices::*};

pub(super) const IS_BROWSER: bool = true;

pub(super) fn is_mac() -> bool {
    let agent = web_sys::window().and_then(|window| window.navigator().user_agent().ok());
    agent.is_some_and(|agent| agent.contains("Mac"))
}

/// A name that no other tab has. Later names sort after earlier ones.
pub(crate) fn unique_name() -> String {
    format!("{}-{}", Date::now(), (Math::random() * 1e9) as u32)
}

/// The folder that Bevy's `AssetPlugin::file_path` starts from.
pub(crate) fn asset_base() -> PathBuf {
    current_folder()
}

pub(crate) fn on_interrupt(_handler: impl FnMut() + Send + 'static) {}

pub(crate) fn export(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    download(&name, bytes).map_err(|cause| io::Error::other(format!("the browser refused: {cause:?}")))
}

fn download(name: &str, bytes: &[u8]) -> Result<(), JsValue> {
    let document = web_sys::window().and_then(|window| window.document()).ok_or("there is no page")?;
    let content = Blob::new_with_u8_array_sequence(&Array::of1(&Uint8Array::from(bytes)))?;
    let link: HtmlAnchorElement = document.create_element("a")?.unchecked_into();
    link.set_download(name);
    // The address is not revoked, since a browser may read it only once the user has chosen a folder.
    link.set_href(&Url::create_object_url_with_blob(&content)?);
    link.click();
    Ok(())
}
