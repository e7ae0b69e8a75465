//! Tactics: choosing which bots of a group act together, and for how long.
//!
//! A tactic only picks its members. What a member then does is up to its brain, which learns of
//! its place through an input.
//!
//! ```
//! use std::time::Duration;
//! use ganas::{brain::Brain, controller::Inputs, tactic::Membership};
//!
//! let tactic = Brain::from_text("chase.tactic.ron", r#"(
//!     inputs: {"alarm": (), "distance": (range: (0, 50))},
//!     start: Above("alarm", 0.5),
//!     members: (1, 2),
//!     score: Curve(input: "distance", shape: Linear(from: 1, to: 0)),
//! )"#)?;
//! let mut inputs = Inputs::new(&tactic, 3);
//! inputs.column_mut("alarm").unwrap().fill(1.0);
//! inputs.column_mut("distance").unwrap().copy_from_slice(&[30.0, 40.0, 5.0]);
//!
//! let mut chase = Membership::default();
//! chase.update(&inputs, &[101, 102, 103], Duration::ZERO);
//! assert_eq!(chase.members(), [103, 101]);
//! # Ok::<(), ganas::file::Diagnostics>(())
//! ```

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{brain::TacticRules, clock::is_over, controller::Inputs, score::Condition};

/// Who is in one group's tactic now.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Membership {
    members: Vec<u64>,
    rests_until: Duration,
}

impl Membership {
    /// The members' keys, the best first. There are none unless the tactic is on.
    pub fn members(&self) -> &[u64] {
        &self.members
    }

    /// Changes each member's key, as when a saved game is loaded.
    pub(crate) fn rekey(&mut self, new_key: impl Fn(u64) -> Option<u64>) {
        self.members = self.members.iter().filter_map(|key| new_key(*key)).collect();
    }

    /// Starts the tactic, ends it, or changes its members. `inputs` are those of a `*.tactic.ron`
    /// file, with a row for each of `keys`. Any other brain has no members.
    pub fn update(&mut self, inputs: &Inputs, keys: &[u64], now: Duration) {
        let Some(rules) = &inputs.brain().0.tactic else {
            self.members.clear();
            return;
        };
        let keys = &keys[..keys.len().min(inputs.bots())];
        let was_on = !self.members.is_empty();

        let mut candidates = Vec::new();
        if self.should_be_on(rules, inputs, keys, now) {
            candidates = self.ranked_candidates(rules, inputs, keys);
        }
        self.members.clear();
        if candidates.len() >= rules.min_members {
            self.members.extend(candidates.iter().take(rules.max_members).map(|candidate| candidate.key));
        }

        if was_on && self.members.is_empty() {
            self.rests_until = now.saturating_add(rules.cooldown);
        }
    }

    /// A tactic that is on, and has an `end`, lasts until that holds for a member. Otherwise `start` must hold for some bot.
    fn should_be_on(&self, rules: &TacticRules, inputs: &Inputs, keys: &[u64], now: Duration) -> bool {
        if let Some(end) = &rules.end
            && !self.members.is_empty()
        {
            let ends_it = |(row, key): (usize, &u64)| self.members.contains(key) && holds(end, inputs, row);
            return !keys.iter().enumerate().any(ends_it);
        }
        is_over(self.rests_until, now) && (0..keys.len()).any(|row| holds(&rules.start, inputs, row))
    }

    /// The bots that may be members, the best first.
    fn ranked_candidates(&self, rules: &TacticRules, inputs: &Inputs, keys: &[u64]) -> Vec<Candidate> {
        let node = &inputs.brain().nodes()[0];
        let mut candidates = Vec::new();
        for (row, &key) in keys.iter().enumerate() {
            let value = node.score.value(&|input| inputs.values(input)[row]);
            if value > 0.0 && node.when.as_ref().is_none_or(|when| holds(when, inputs, row)) {
                // A bot needs the margin to get in, and again to pass each member.
                let place = self.members.iter().position(|member| *member == key);
                let lead = place.map_or(0.0, |place| rules.margin * (self.members.len() - place) as f32);
                candidates.push(Candidate { key, value: value + lead });
            }
        }
        candidates.sort_by(|a, b| b.value.total_cmp(&a.value));
        candidates
    }
}

struct Candidate {
    key: u64,
    /// The bot's score, plus the lead that it has as a member.
    value: f32,
}

fn holds(condition: &Condition, inputs: &Inputs, row: usize) -> bool {
    condition.truth(&|input| inputs.values(input)[row]) == 1.0
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::brain::Brain;

    const COMMON_FIELDS: &str = r#"inputs: {"on": (), "keen": ()}, score: Curve(input: "keen", shape: Linear()), start: Above("on", 0.8)"#;

    /// The members after each second. A second gives the input `on`, and the `keen` of the bots 0, 1 and 2.
    fn run(fields: &str, seconds: &[(f32, [f32; 3])]) -> Vec<Vec<u64>> {
        let tactic = Brain::from_text("t.tactic.ron", &format!("({COMMON_FIELDS}, {fields})")).unwrap();
        let mut inputs = Inputs::new(&tactic, 3);
        let mut membership = Membership::default();
        let mut members = Vec::new();
        for (second, (on, keen)) in (0..).zip(seconds) {
            inputs.column_mut("on").unwrap().fill(*on);
            inputs.column_mut("keen").unwrap().copy_from_slice(keen);
            membership.update(&inputs, &[0, 1, 2], Duration::from_secs(second));
            members.push(membership.members().to_vec());
        }
        members
    }

    #[test]
    fn a_tactic_runs_from_its_start_to_its_end_and_then_rests() {
        let seconds = [0.5, 0.9, 0.5, 0.1, 0.9, 0.9].map(|on| (on, [0.2, 0.9, 0.5]));
        let members = run(r#"members: (1, 1), end: Below("on", 0.2), cooldown: 2"#, &seconds);
        assert_eq!(members, [vec![], vec![1], vec![1], vec![], vec![], vec![1]]);
        assert_eq!(run("members: (1, 1)", &seconds)[2], [] as [u64; 0]);
    }

    #[test]
    fn a_candidate_replaces_a_member_only_when_it_is_better_by_the_margin() {
        let seconds = [[0.9, 0.5, 0.1], [0.9, 0.5, 0.55], [0.9, 0.5, 0.7], [0.6, 0.1, 0.65], [0.6, 0.1, 0.8]]
            .map(|keen| (1.0, keen));
        assert_eq!(run("members: (2, 2), margin: 0.1", &seconds), [[0, 1], [0, 1], [0, 2], [0, 2], [2, 0]]);
    }

    #[test]
    fn with_too_few_candidates_there_is_no_tactic() {
        let seconds = [[0.9, 0.5, 0.4], [0.9, 0.5, 0.0], [0.95, 0.5, 0.4], [f32::NAN, 0.5, 0.0]]
            .map(|keen| (1.0, keen));
        assert_eq!(
            run(r#"members: (2, 3), when: Below("keen", 0.92)"#, &seconds),
            [vec![0, 1, 2], vec![0, 1], vec![1, 2], vec![]]
        );
    }

    #[test]
    fn each_fault_in_a_tactic_is_named() {
        for (fields, words) in [
            ("members: (3, 2)", "no range of members"),
            ("member: (1, 2)", "did you mean \"members\"?"),
            ("margin: 1", "needs the field `members`"),
        ] {
            let faults =
                Brain::from_text("t.tactic.ron", &format!("({COMMON_FIELDS}, {fields})")).unwrap_err();
            assert!(faults.to_string().contains(words), "{faults}");
        }
    }
}
