//! The farm, which is the same for both libraries.
//!
//! It changes only in a tick of work, so the ticks that a library takes to switch do not change the decisions.

const FULL_CROP: u32 = 20;
const RESTED: u32 = 10;
const HOME: i32 = 0;
const FIELD: i32 = 6;
const MARKET: i32 = 11;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Chore {
    GoHome,
    Sleep,
    GoToField,
    Farm,
    /// Like `Farm`, but it never ends.
    Graze,
    GoToMarket,
    Sell,
}

impl Chore {
    pub fn named(name: &str) -> Self {
        let all = [
            Self::GoHome,
            Self::Sleep,
            Self::GoToField,
            Self::Farm,
            Self::Graze,
            Self::GoToMarket,
            Self::Sell,
        ];
        all.into_iter().find(|chore| format!("{chore:?}") == name).expect("the trees name only these")
    }
}

pub enum Progress {
    Working,
    Done,
    Failed,
}

#[derive(Clone)]
pub struct Farmer {
    /// From 0 to 100.
    pub fatigue: u32,
    pub crop: u32,
    place: i32,
    refusals: u32,
    refusals_left: u32,
    /// What it did in each tick of work.
    pub work_done: Vec<Chore>,
    /// All ticks, with those in which it did nothing.
    pub ticks: usize,
}

impl Farmer {
    /// It starts tired, so that a thinker that only sleeps has something to do.
    pub fn new(refusals: u32) -> Self {
        Self {
            fatigue: 60,
            crop: 0,
            place: FIELD,
            refusals,
            refusals_left: refusals,
            work_done: Vec::new(),
            ticks: 0,
        }
    }

    pub fn has_full_crop(&self) -> bool {
        self.crop >= FULL_CROP
    }

    /// Whether the run should go on. A farmer that has stopped working is not waited for.
    pub fn needs_more_ticks(&self, worked_ticks: usize) -> bool {
        self.work_done.len() < worked_ticks && self.ticks < 10 * worked_ticks
    }

    pub fn work(&mut self, chore: Chore) -> Progress {
        self.work_done.push(chore);
        self.fatigue =
            if chore == Chore::Sleep { self.fatigue.saturating_sub(4) } else { (self.fatigue + 1).min(100) };
        let is_done = match chore {
            Chore::GoHome => self.walk_to(HOME),
            Chore::GoToField => self.walk_to(FIELD),
            Chore::GoToMarket => self.walk_to(MARKET),
            Chore::Sleep => self.fatigue <= RESTED,
            Chore::Farm | Chore::Graze => {
                self.crop += 2;
                chore == Chore::Farm && self.has_full_crop()
            }
            Chore::Sell if self.refusals_left > 0 => {
                self.refusals_left -= 1;
                return Progress::Failed;
            }
            Chore::Sell => {
                self.crop = 0;
                self.refusals_left = self.refusals;
                true
            }
        };
        if is_done { Progress::Done } else { Progress::Working }
    }

    fn walk_to(&mut self, place: i32) -> bool {
        self.place += (place - self.place).signum();
        self.place == place
    }
}
