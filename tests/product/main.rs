//! Ganas as its users meet it: through the plugin, the commands and the window.
//!
//! One binary, because each that links Bevy takes seconds to link.

#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod manual;
#[cfg(feature = "plugin")]
mod plugin;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
