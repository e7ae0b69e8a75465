//! Finding out whether a window can be opened. Bevy would only panic.

/// Returns why no window can be opened, if none can.
#[cfg(all(feature = "window", unix, not(target_vendor = "apple")))]
pub fn missing_display() -> Option<&'static str> {
    // winit takes Wayland if either variable is set, and does not fall back to X11.
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    if is_set("WAYLAND_SOCKET") {
        // That socket can be used only once, so it is not tried.
        return None;
    }
    if is_set("WAYLAND_DISPLAY") {
        let connection = wayland_client::Connection::connect_to_env();
        return connection.is_err().then_some("WAYLAND_DISPLAY names no display that answers");
    }
    let Ok(connection) = x11rb::connect(None) else { return Some("there is no display") };
    // A bare X server resets when its last client leaves, and would refuse the window meanwhile.
    std::mem::forget(connection);
    None
}

/// Windows, macOS and a browser always have a display.
#[cfg(not(all(feature = "window", unix, not(target_vendor = "apple"))))]
pub fn missing_display() -> Option<&'static str> {
    None
}
