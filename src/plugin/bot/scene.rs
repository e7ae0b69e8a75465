//! A [`Bot`] as scenes and inspectors see it: what it was given, and not where it is in its brain.

use std::sync::Arc;

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::{Bot, cadence::Cadence};
use crate::controller::Personality;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Bot", deny_unknown_fields)]
struct BotInScene {
    brain: String,
    #[serde(default)]
    cadence: Cadence,
    #[serde(default)]
    personality: Personality,
    /// It is for inspectors to show, and is ignored on loading.
    #[serde(default)]
    activity: Option<String>,
}

impl Serialize for Bot {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(path) = self.state.unloaded_brain.as_deref().or(self.brain().path()) else {
            return Err(ser::Error::custom(
                "a Bot whose brain was made in memory has no path to write; load the brain from a file",
            ));
        };
        BotInScene {
            brain: path.to_string(),
            cadence: self.cadence(),
            personality: self.personality().clone(),
            activity: self.activity().map(str::to_owned),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Bot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let BotInScene { brain, cadence, personality, .. } = BotInScene::deserialize(deserializer)?;
        let path = AssetPath::try_parse(&brain).map_err(de::Error::custom)?.into_owned();
        let mut bot = Self::new(Handle::default()).with_cadence(cadence);
        bot.state.unloaded_brain = Some(Arc::new(path));
        *bot.personality_mut() = personality;
        Ok(bot)
    }
}
