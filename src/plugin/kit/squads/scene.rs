//! A [`Squad`] as scenes and inspectors see it.

use bevy::{asset::AssetPath, prelude::*};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use super::Squad;
use crate::plugin::blackboard::Group;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Squad", deny_unknown_fields)]
struct SquadInScene {
    tactic: String,
    group: String,
}

impl Clone for Squad {
    fn clone(&self) -> Self {
        Self {
            unloaded_tactic: self.unloaded_tactic.clone(),
            ..Self::new(self.tactic.clone(), self.group.clone())
        }
    }
}

impl Serialize for Squad {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(path) = self.unloaded_tactic.as_ref().or(self.tactic.path()) else {
            return Err(ser::Error::custom(
                "a Squad whose tactic was made in memory has no path to write; load the tactic from a file",
            ));
        };
        SquadInScene { tactic: path.to_string(), group: self.group.name().to_owned() }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Squad {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SquadInScene { tactic, group } = SquadInScene::deserialize(deserializer)?;
        let path = AssetPath::try_parse(&tactic).map_err(de::Error::custom)?.into_owned();
        Ok(Self { unloaded_tactic: Some(path), ..Self::new(Handle::default(), Group::new(&group)) })
    }
}

/// Starts loading the tactic of a squad that has been read from a scene.
pub(super) fn load_tactic(world: &mut World, entity: Entity) {
    let Some(path) = world.get::<Squad>(entity).and_then(|squad| squad.unloaded_tactic.clone()) else {
        return;
    };
    let tactic = world.resource::<AssetServer>().load(path);
    if let Some(mut squad) = world.get_mut::<Squad>(entity) {
        squad.tactic = tactic;
        squad.unloaded_tactic = None;
    }
}
