//! Comparisons on several maps, each of which answers one question by one measure.

mod output;

use super::{Comparison, Difference, MeasureResult, statistics::holm_limit, verdict::listed};
use crate::{file::Diagnostic, scenario::Better};

/// One map of the set that `compare` plays when it is given no map.
#[derive(Clone, Debug)]
pub struct Question {
    pub(crate) map: String,
    situation: String,
    measure: String,
}

impl Question {
    /// Asks which contender on a map is best in a situation, such as "many targets of different worth".
    ///
    /// The answer goes by one measure, which must say whether more or less is better.
    pub fn new(map: &str, situation: &str, measure: &str) -> Self {
        Self { map: map.to_owned(), situation: situation.to_owned(), measure: measure.to_owned() }
    }
}

/// The answers to a set of questions.
pub(crate) struct Study {
    answers: Vec<Answer>,
    command: String,
}

struct Answer {
    question: Question,
    comparison: Comparison,
    /// The question's measure. Whether its differences are clear is judged over the whole study.
    main: MeasureResult,
}

impl Study {
    pub fn new(command: String) -> Self {
        Self { answers: Vec::new(), command }
    }

    pub fn is_empty(&self) -> bool {
        self.answers.is_empty()
    }

    pub fn add(&mut self, question: &Question, comparison: Comparison) -> Result<(), Diagnostic> {
        let directed = || comparison.measures.iter().filter(|measure| measure.better.is_some());
        let Some(main) = directed().find(|measure| measure.name == question.measure).cloned() else {
            let message = format!("there is no measure {:?} that says what is better", question.measure);
            let names = directed().map(MeasureResult::name);
            return Err(Diagnostic::error(&question.map, message).with_choices(
                "there are",
                &question.measure,
                names,
            ));
        };
        self.answers.push(Answer { question: question.clone(), comparison, main });
        self.mark_clear_differences();
        Ok(())
    }

    /// Only the main measures are tested, so Holm's correction is for their differences on all the maps.
    fn mark_clear_differences(&mut self) {
        let differences = self.answers.iter().flat_map(|answer| &answer.main.differences);
        let limit = holm_limit(differences.filter_map(|difference| Some(difference.estimate?.p)).collect());
        for difference in self.answers.iter_mut().flat_map(|answer| &mut answer.main.differences) {
            difference.is_clear =
                difference.estimate.zip(limit).is_some_and(|(estimate, limit)| estimate.p <= limit);
        }
    }
}

impl Answer {
    fn is_beaten(&self, name: &str) -> bool {
        let beats_it = |difference: &Difference| {
            let takes_part = difference.first == name || difference.second == name;
            takes_part && difference.winner(self.main.better).is_some_and(|winner| winner != name)
        };
        self.main.differences.iter().any(beats_it)
    }

    /// The contenders that no other clearly beats.
    fn unbeaten(&self) -> impl Iterator<Item = &str> {
        self.comparison.contenders().filter(|name| !self.is_beaten(name))
    }

    /// Such as "utility or hybrid", or "any".
    fn choice(&self) -> String {
        if self.unbeaten().count() == self.main.means.len() {
            return "any".to_owned();
        }
        listed(self.unbeaten(), "or").unwrap_or_default()
    }

    /// Says in a few sentences who is behind and by how much, and who of the rest took least writing.
    fn reasons(&self) -> String {
        if self.main.differences.iter().all(|difference| difference.estimate.is_none()) {
            return format!("Too few seeds have a value for {}. Play more, or longer.", self.main.name);
        }
        let mut sentences = Vec::new();
        let means = self.main.means.iter().flatten().copied();
        let best = if self.main.better == Some(Better::Less) {
            means.reduce(f64::min)
        } else {
            means.reduce(f64::max)
        };
        for (name, mean) in self.comparison.contenders().zip(&self.main.means) {
            if let Some((mean, best)) = mean.zip(best).filter(|_| self.is_beaten(name)) {
                let gap = (best - mean).abs();
                let share =
                    if best > 0.0 { format!(", or {:.1}%", 100.0 * gap / best) } else { String::new() };
                sentences
                    .push(format!("{name} is behind the best by {}{share}.", self.main.number(Some(gap))));
            }
        }
        if self.unbeaten().count() > 1 {
            let names = listed(self.unbeaten(), "and").unwrap_or_default();
            sentences.push(format!("{names} do not clearly differ."));
            sentences.extend(
                self.shortest_unbeaten().map(|name| format!("Of those, {name} has the fewest lines.")),
            );
        }
        sentences.join(" ")
    }

    /// Gives nothing if two have equally few lines.
    fn shortest_unbeaten(&self) -> Option<&str> {
        let unbeaten =
            || self.comparison.experiment.contenders.iter().filter(|one| !self.is_beaten(&one.name));
        let fewest_lines = unbeaten().map(|one| one.size.lines).min()?;
        let mut shortest = unbeaten().filter(|one| one.size.lines == fewest_lines);
        let first = shortest.next()?;
        shortest.next().is_none().then_some(first.name.as_str())
    }
}
