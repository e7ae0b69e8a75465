//! The things that places are laid around, and that a measure is taken to.

use strum::{EnumIter, IntoEnumIterator};

use crate::file::{Description, Diagnostic, Family, Field, Value};

/// Some points of the level, which differ from one bot to the next. There may be none.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Anchor {
    pub kind: AnchorKind,
    /// The name of the fact, the set or the kind of thing. It is empty for the bot and for its target.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter)]
pub(crate) enum AnchorKind {
    Bot,
    Target,
    Fact,
    Each,
    Nearest,
    Known,
    NearestKnown,
}

impl AnchorKind {
    pub fn takes_name(self) -> bool {
        !self.description().arguments.is_empty()
    }

    /// Whether its name is that of one of the game's sets of targets.
    pub fn names_a_set(self) -> bool {
        match self {
            Self::Each | Self::Nearest => true,
            Self::Bot | Self::Target | Self::Fact | Self::Known | Self::NearestKnown => false,
        }
    }
}

impl Family for AnchorKind {
    const NOUN: &'static str = "anchor";

    fn all() -> impl Iterator<Item = Self> {
        Self::iter()
    }

    fn description(self) -> Description {
        let named = |anchor: Description, example| {
            anchor.with_arguments(&[Field::Other("name")]).with_example(example)
        };
        let new = Description::new;
        match self {
            Self::Bot => new("Bot", "the bot", "where the bot is"),
            Self::Target => new("Target", "its target", "what the bot is acting on"),
            Self::Fact => {
                named(new("Fact", "a fact", "a place or an entity on the blackboard"), r#"("goal")"#)
            }
            Self::Each => named(new("Each", "each of", "all the targets in a set"), r#"("enemies")"#),
            Self::Nearest => named(
                new("Nearest", "nearest of", "the target of a set that is nearest to the bot"),
                r#"("enemies")"#,
            ),
            Self::Known => named(
                new("Known", "each known", "all the things of a kind that the bot remembers"),
                r#"("player")"#,
            ),
            Self::NearestKnown => {
                named(new("NearestKnown", "nearest known", "the nearest of those"), r#"("player")"#)
            }
        }
    }
}

impl Anchor {
    pub const BOT: Self = Self { kind: AnchorKind::Bot, name: String::new() };

    pub fn read(value: &Value) -> Result<Self, Diagnostic> {
        let kind = AnchorKind::read(value)?;
        if !kind.takes_name() {
            kind.arguments::<0>(value)?;
            return Ok(Self { kind, name: String::new() });
        }
        let [name] = kind.arguments(value)?;
        Ok(Self { kind, name: name.label()?.to_owned() })
    }

    pub fn to_text(&self) -> String {
        let kind = self.kind.name();
        if self.kind.takes_name() { format!("{kind}({:?})", self.name) } else { kind.to_owned() }
    }
}
