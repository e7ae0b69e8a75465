//! A name that is cheap to copy, such as a kind of thing or a message's topic.

use std::{ops::Deref, sync::Arc};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Scenes and saved games hold it as plain text.
#[derive(Reflect, Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(opaque, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub(crate) struct Kind(Arc<str>);

impl From<&str> for Kind {
    fn from(name: &str) -> Self {
        Self(name.into())
    }
}

impl From<String> for Kind {
    fn from(name: String) -> Self {
        Self(name.into())
    }
}

impl From<Kind> for String {
    fn from(kind: Kind) -> Self {
        kind.0.to_string()
    }
}

impl Deref for Kind {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.0
    }
}
