//! A record of what the bots have done, to print and to test.

use std::fmt;

use bevy::prelude::*;
use ganas::prelude::*;

#[derive(Resource, Default)]
pub struct Log {
    lines: Vec<Line>,
}

enum Line {
    Narration { seconds: f32, text: String },
    Choice(Choice),
}

/// An action that a bot has started, once or several times in a row.
struct Choice {
    bot: String,
    node: String,
    action: String,
    /// It is empty if the node has no target.
    target: String,
    /// When the action started each time, in seconds.
    starts: Vec<f32>,
}

impl Choice {
    fn repeats(&self, other: &Choice) -> bool {
        self.node == other.node && self.action == other.action && self.target == other.target
    }
}

pub fn record_start(
    started: On<ActionStarted>,
    time: Res<Time<Virtual>>,
    names: Query<&Name>,
    mut log: ResMut<Log>,
) -> Result {
    let target = match started.target {
        // An instant action has already run, and may have despawned its target.
        Some(Target::Entity(entity)) => names.get(entity).map(Name::to_string).unwrap_or_default(),
        Some(Target::Point { at, .. }) => format!("{}, {}", at.x, at.y),
        _ => String::new(),
    };
    log.add(Choice {
        bot: names.get(started.entity)?.to_string(),
        node: started.node.clone(),
        action: started.action.clone(),
        target,
        starts: vec![time.elapsed_secs()],
    });
    Ok(())
}

impl Log {
    pub fn narrate(&mut self, seconds: f32, text: &str) {
        self.lines.push(Line::Narration { seconds, text: text.to_owned() });
    }

    fn add(&mut self, choice: Choice) {
        match self.choice_since_narration(&choice.bot) {
            Some(previous) if choice.repeats(previous) => previous.starts.extend(choice.starts),
            _ => self.insert(choice),
        }
    }

    /// Adds a line. Bots that choose in the same tick are listed by name.
    fn insert(&mut self, choice: Choice) {
        let comes_after = |line: &&Line| match line {
            Line::Choice(other) => other.starts[0] == choice.starts[0] && other.bot > choice.bot,
            Line::Narration { .. } => false,
        };
        let lines_after = self.lines.iter().rev().take_while(comes_after).count();
        self.lines.insert(self.lines.len() - lines_after, Line::Choice(choice));
    }

    /// A bot's latest choice, unless something has been narrated since.
    fn choice_since_narration(&mut self, bot: &str) -> Option<&mut Choice> {
        for line in self.lines.iter_mut().rev() {
            match line {
                Line::Narration { .. } => return None,
                Line::Choice(choice) if choice.bot == bot => return Some(choice),
                Line::Choice(_) => {}
            }
        }
        None
    }
}

#[cfg(test)]
impl Log {
    /// The nodes that a bot has run, in order. A node that starts again at once is listed once.
    pub fn nodes(&self, bot: &str) -> Vec<&str> {
        self.changes(bot, |choice| &choice.node)
    }

    /// The same for its actions.
    pub fn actions(&self, bot: &str) -> Vec<&str> {
        self.changes(bot, |choice| &choice.action)
    }

    /// The same for its targets.
    pub fn targets(&self, bot: &str) -> Vec<&str> {
        self.changes(bot, |choice| &choice.target)
    }

    /// Each time at which a bot has started a node's action, in seconds.
    pub fn starts(&self, bot: &str, node: &str) -> Vec<f32> {
        let choices = self.choices(bot).filter(|choice| choice.node == node);
        choices.flat_map(|choice| choice.starts.clone()).collect()
    }

    fn changes(&self, bot: &str, field: fn(&Choice) -> &str) -> Vec<&str> {
        let mut values: Vec<&str> = self.choices(bot).map(field).collect();
        values.retain(|value| !value.is_empty());
        values.dedup();
        values
    }

    fn choices(&self, bot: &str) -> impl Iterator<Item = &Choice> {
        self.lines.iter().filter_map(move |line| match line {
            Line::Choice(choice) if choice.bot == bot => Some(choice),
            _ => None,
        })
    }
}

impl fmt::Display for Log {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        for line in &self.lines {
            match line {
                Line::Narration { seconds, text } => writeln!(formatter, "{seconds:5.1} s  -- {text}")?,
                Line::Choice(choice) => writeln!(formatter, "{:5.1} s  {choice}", choice.starts[0])?,
            }
        }
        Ok(())
    }
}

impl fmt::Display for Choice {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let action = format!("{} {}", self.action, self.target);
        write!(formatter, "{}: {} ({})", self.bot, self.node, action.trim_end())?;
        if self.starts.len() > 1 {
            write!(formatter, ", {} times", self.starts.len())?;
        }
        Ok(())
    }
}
