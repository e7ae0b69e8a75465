//! A trial's map: its question, its contenders and its rules.

use std::{ops::RangeInclusive, time::Duration};

use ganas::file::{Diagnostic, Diagnostics, Source, Value, resolve};
use serde::Deserialize;

use crate::maps;

/// More fields than this would be too small to watch side by side.
const MAX_CONTENDERS: usize = 6;
const SECONDS: RangeInclusive<f32> = 1.0..=86_400.0;
const AMOUNT: RangeInclusive<f32> = 0.0..=1000.0;

#[derive(Clone)]
pub struct TrialMap {
    /// The name or path that the user called it by.
    pub name: String,
    pub file: Source,
    /// What happens on the map, for the caption.
    pub about: String,
    /// The kind of problem that the map stands for.
    pub situation: String,
    /// The measure that the contenders are judged by.
    pub measure: String,
    pub length: Duration,
    /// Their paths start from the current folder.
    pub contenders: Vec<Entrant>,
    pub rules: Rules,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Entrant {
    pub name: String,
    pub brain: String,
    pub colour: Option<[u8; 3]>,
    /// Whether `--use` has replaced the brain that the map names.
    #[serde(skip)]
    pub is_swapped: bool,
}

/// What a field has. Whatever is left out is not there.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// The points a second that an unhurt bot digs.
    pub mine: f32,
    /// The points for pulling the four levers in order.
    pub levers: f32,
    /// The health a second that a bandage gives back.
    pub bandage: f32,
    pub wounds: Option<Wounds>,
    pub coins: Option<Coins>,
    pub storms: Option<Storms>,
    /// The second at which the rules change by random factors.
    pub change_at: Option<f32>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wounds {
    /// The mean seconds between two.
    pub every: f32,
    /// The most health that one takes.
    pub most: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Coins {
    /// How many there are at a time, if none is taken.
    pub count: u32,
    /// The seconds for which one lasts.
    pub lasting: f32,
    /// The most that one is worth.
    pub most: f32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Storms {
    /// The standard deviation of the gauge's error.
    pub noise: f32,
    /// The points a second that a storm costs a bot in the open.
    pub cost: f32,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct MapFile {
    #[serde(default)]
    about: String,
    /// Parsing has checked it.
    #[serde(default, rename = "version")]
    _version: Option<u32>,
    trial: Rules,
    situation: String,
    measure: String,
    seconds: f32,
    contenders: Vec<Entrant>,
}

impl TrialMap {
    pub fn open(name: &str) -> Result<Self, Diagnostics> {
        Self::read(name, &maps::parse(name)?)
    }

    pub fn read(name: &str, root: &Value) -> Result<Self, Diagnostics> {
        let mut file: MapFile = root.read()?;
        check_numbers(root)?;
        check_contenders(root, &file.contenders)?;
        for contender in &mut file.contenders {
            contender.brain = resolve(root.source().path(), &contender.brain);
        }
        let map = Self {
            name: name.to_owned(),
            file: root.source().clone(),
            about: file.about,
            situation: file.situation,
            measure: file.measure,
            length: Duration::from_secs_f32(file.seconds),
            contenders: file.contenders,
            rules: file.trial,
        };
        map.check_measure(root)?;
        Ok(map)
    }

    pub fn brain_of(&self, contender: &str) -> Option<&str> {
        self.contenders.iter().find(|entrant| entrant.name == contender).map(|entrant| entrant.brain.as_str())
    }

    fn check_measure(&self, root: &Value) -> Result<(), Diagnostic> {
        let measures = self.rules.judged_measures();
        let names = || measures.iter().map(|measure| measure.name());
        if names().any(|name| name == self.measure) {
            return Ok(());
        }
        let error = maps::locate(root, "measure").error(format!("there is no measure {:?}", self.measure));
        Err(error.with_choices("this map can be judged by", &self.measure, names()))
    }
}

fn check_numbers(root: &Value) -> Result<(), Diagnostic> {
    let ranges = [
        ("seconds", SECONDS),
        ("trial.mine", AMOUNT),
        ("trial.levers", AMOUNT),
        ("trial.bandage", AMOUNT),
        ("trial.change_at", SECONDS),
        ("trial.wounds.every", SECONDS),
        ("trial.wounds.most", AMOUNT),
        ("trial.coins.count", 1.0..=100.0),
        ("trial.coins.lasting", SECONDS),
        ("trial.coins.most", 1.0..=1000.0),
        ("trial.storms.noise", AMOUNT),
        ("trial.storms.cost", AMOUNT),
    ];
    for (path, range) in ranges {
        // For a field that is left out, this finds the record around it, which is no number.
        let written = maps::locate(root, path);
        if let Ok(Some(number)) = written.read::<Option<f32>>()
            && !range.contains(&number)
        {
            let help = format!("write a number from {} to {}", range.start(), range.end());
            return Err(written.error(format!("{number} is out of range")).with_help(help));
        }
    }
    Ok(())
}

fn check_contenders(root: &Value, contenders: &[Entrant]) -> Result<(), Diagnostic> {
    if !(1..=MAX_CONTENDERS).contains(&contenders.len()) {
        let error =
            maps::locate(root, "contenders").error(format!("there are {} contenders", contenders.len()));
        return Err(error.with_help(format!("list from 1 to {MAX_CONTENDERS}")));
    }
    for (index, contender) in contenders.iter().enumerate() {
        let is_repeated = contenders[..index].iter().any(|earlier| earlier.name == contender.name);
        if is_repeated || contender.name.is_empty() {
            let name = maps::locate(root, &format!("contenders.{index}.name"));
            return Err(name
                .error("this name is empty or taken")
                .with_help("give each contender a name of its own"));
        }
    }
    Ok(())
}
