//! A study for the terminal, and as one page.

use std::fmt;

use maud::{Markup, html};

use super::{Answer, Study};
use crate::scenario::{
    comparison::{
        page::{interval_plot, table},
        text::write_table,
    },
    html::document,
};

const METHOD: &str = "Each map is judged by one measure, and all its contenders play the same seeds. A contender is \
    advised unless another clearly beats it. A difference is clear only if it stands after Holm's correction for \
    those of all the maps. With few seeds, a small difference does not show.";

impl Study {
    pub fn page(&self) -> String {
        let body = html! {
            table.advice {
                tr { th { "When the problem is" } th { "Use" } th { "Because" } }
                @for (number, answer) in self.answers.iter().enumerate() {
                    tr {
                        td { a href={ "#map-" (number) } { (answer.question.situation) } }
                        td { strong { (answer.choice()) } }
                        td { (answer.reasons()) }
                    }
                }
            }
            p.note { (METHOD) }
            @for (number, answer) in self.answers.iter().enumerate() {
                section id={ "map-" (number) } { (answer.section()) }
            }
            h2 { "To get this again" }
            pre { (self.command) }
        };
        document("Which to use when", &body)
    }
}

impl Answer {
    fn section(&self) -> Markup {
        html! {
            h2 { (self.question.situation) }
            p.note { (self.comparison.heading()) "." }
            @for warning in self.comparison.warnings.iter() {
                p.warning { "Warning: " (warning.message()) "." }
            }
            p.verdict { "Use " strong { (self.choice()) } ". " (self.reasons()) }
            div.cards.wide {
                div {
                    (interval_plot(&self.main))
                    p.note { "Each bar is a 95% interval. The upright line is no difference; a filled dot is a clear one." }
                }
                div { (table(&self.comparison.table_of_means())) }
            }
        }
    }

    fn table_of_main_measure(&self) -> Vec<Vec<String>> {
        let mut rows = vec![vec![self.comparison.heading(), self.main.title()]];
        for (name, mean) in self.comparison.contenders().zip(&self.main.means) {
            rows.push(vec![format!("  {name}"), self.main.number(*mean)]);
        }
        for difference in &self.main.differences {
            let remark = if difference.is_clear { ", clear" } else { "" };
            let pair = format!("  {} − {}{remark}", difference.first, difference.second);
            rows.push(vec![pair, self.main.interval(difference)]);
        }
        rows
    }
}

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for answer in &self.answers {
            writeln!(f, "{}: use {}.\n{}", answer.question.situation, answer.choice(), answer.reasons())?;
            write_table(f, &answer.table_of_main_measure())?;
        }
        write!(f, "{METHOD}\n\n{}", self.command)
    }
}
