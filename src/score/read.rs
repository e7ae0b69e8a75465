//! Reading scores and conditions from RON.

use std::collections::HashMap;

use super::{Combiner, Condition, CurveTerm, Declared, Input, Range, Score};
use crate::{
    curve::{CurveSource, read_curve_file, read_shape},
    file::{Linker, MAX_NESTING, Record, Value, resolve},
};

/// Includes can multiply a few large scores past any memory while staying under the node limit.
const MAX_TERMS: usize = 1_000_000;

/// Reads all the scores and conditions of one brain.
#[derive(Default)]
pub(crate) struct ScoreReader {
    terms: usize,
    /// By file, and by the byte at which a shape in a brain starts, so that each is compiled once.
    curves: HashMap<(String, Option<usize>), Option<CurveSource>>,
}

/// Where in a brain a score or a condition stands.
pub(crate) struct Site<'a> {
    pub inputs: &'a [Input],
    pub declared: &'a Declared,
    /// The sets of targets that the node and those above it choose from.
    pub sets: &'a [String],
    /// Curves that an override puts in place of those written, by input.
    pub replacements: &'a [(String, Value)],
}

impl ScoreReader {
    pub fn score(&mut self, linker: &mut Linker, site: &Site, value: &Value) -> Option<Score> {
        self.score_at(linker, site, value, 1)
    }

    pub fn condition(&mut self, linker: &mut Linker, site: &Site, value: &Value) -> Option<Condition> {
        self.condition_at(linker, site, value, 1)
    }

    fn within_limits(&mut self, linker: &mut Linker, value: &Value, depth: usize) -> Option<()> {
        self.terms += 1;
        if self.terms == MAX_TERMS + 1 {
            let message = format!("this brain has more than {MAX_TERMS} scores and conditions");
            linker.faults.push(value.error(message).with_help("include large brains fewer times"));
        } else if depth > MAX_NESTING {
            let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
            linker.faults.push(value.error(message).with_help("make it flatter"));
        }
        (self.terms <= MAX_TERMS && depth <= MAX_NESTING && !linker.faults.is_full()).then_some(())
    }

    fn score_at(&mut self, linker: &mut Linker, site: &Site, value: &Value, depth: usize) -> Option<Score> {
        self.within_limits(linker, value, depth)?;
        let names = ["Constant", "Curve", "Sum", "Product", "Mean", "Min", "Max", "Compensated", "Expected"];
        let name = linker.faults.keep(value.variant("score", &names))?;
        let combiner = match name {
            "Constant" => {
                let [number] = linker.faults.keep(value.arguments("Constant(0.3)"))?;
                return Some(Score::Constant(
                    linker.faults.keep(number.number())?,
                    Some(number.place.clone()),
                ));
            }
            "Curve" => return self.curve_term(linker, site, value).map(Score::Curve),
            "Sum" => Combiner::Sum,
            "Product" => Combiner::Product,
            "Mean" => Combiner::Mean,
            "Min" => Combiner::Min,
            "Max" => Combiner::Max,
            "Compensated" => Combiner::Compensated,
            _ => Combiner::Expected,
        };
        let parts = each_item(linker, value, "score", |linker, part| match combiner {
            Combiner::Expected => self.outcome(linker, site, part, depth + 1),
            _ => self.score_at(linker, site, part, depth + 1),
        });
        Some(Score::Combined(combiner, parts?))
    }

    fn outcome(&mut self, linker: &mut Linker, site: &Site, value: &Value, depth: usize) -> Option<Score> {
        let fields = ["chance", "worth"];
        let record = Record::new(value, "an outcome", &fields, &mut linker.faults)?;
        let [chance, worth] = fields.map(|field| {
            let part = record.require(field, &mut linker.faults)?;
            self.score_at(linker, site, part, depth)
        });
        Some(Score::Combined(Combiner::Product, vec![chance?, worth?]))
    }

    fn curve_term(&mut self, linker: &mut Linker, site: &Site, value: &Value) -> Option<CurveTerm> {
        let record = Record::new(
            value,
            "`Curve`",
            &["input", "file", "shape", "weight", "locked"],
            &mut linker.faults,
        )?;
        let input = record.require("input", &mut linker.faults).and_then(|name| site.input(linker, name));
        let weight = record.optional("weight", Value::number, &mut linker.faults).unwrap_or(1.0);
        let name = input.map(|(input, _)| site.inputs[input].name());
        let replacement = site.replacements.iter().rev().find(|(input, _)| Some(input.as_str()) == name);
        let source = match (replacement, record.get("file"), record.get("shape")) {
            (Some((_, file)), ..) if file.text().is_ok() => self.curve_file(linker, file),
            (Some((_, shape)), ..) | (None, None, Some(shape)) => self.inline_curve(linker, shape),
            (None, Some(file), None) => self.curve_file(linker, file),
            (None, Some(_), Some(shape)) => {
                let error = shape.error("this curve has both `file` and `shape`");
                linker.faults.push(error.with_help("keep one of the two"));
                None
            }
            (None, None, None) => {
                let error = value.error("this curve has neither `file` nor `shape`");
                linker.faults.push(error.with_help("add `shape: Linear()`, or `file: \"name.curve.ron\"`"));
                None
            }
        };
        let locked = record.optional("locked", Value::flag, &mut linker.faults).unwrap_or(false);
        let (input, range) = input?;
        let mut source = source?;
        source.locked |= locked;
        Some(CurveTerm { input, range, weight, source })
    }

    fn curve_file(&mut self, linker: &mut Linker, reference: &Value) -> Option<CurveSource> {
        let path = resolve(reference.place.source.path(), linker.faults.keep(reference.label())?);
        let known = self.curves.entry((path, None)).or_default();
        // A failure is not remembered: each line that names a missing file gets its own error.
        if known.is_none() {
            *known = linker.follow(reference, read_curve_file);
        }
        known.clone()
    }

    fn inline_curve(&mut self, linker: &mut Linker, shape: &Value) -> Option<CurveSource> {
        let key = (shape.place.source.path().to_owned(), Some(shape.place.span.start));
        self.curves.entry(key).or_insert_with(|| read_shape(shape, &mut linker.faults)).clone()
    }

    fn condition_at(
        &mut self,
        linker: &mut Linker,
        site: &Site,
        value: &Value,
        depth: usize,
    ) -> Option<Condition> {
        self.within_limits(linker, value, depth)?;
        let name =
            linker.faults.keep(value.variant("condition", &["Above", "Below", "All", "Any", "Not"]))?;
        let mut inner = |linker: &mut Linker, part: &Value| self.condition_at(linker, site, part, depth + 1);
        match name {
            "All" => each_item(linker, value, "condition", inner).map(Condition::All),
            "Any" => each_item(linker, value, "condition", inner).map(Condition::Any),
            "Not" => {
                let [part] = linker.faults.keep(value.arguments("Not(Above(\"health\", 30))"))?;
                Some(Condition::Not(Box::new(inner(linker, part)?)))
            }
            _ => {
                let [input, limit] =
                    linker.faults.keep(value.arguments(&format!("{name}(\"health\", 30)")))?;
                let input = site.input(linker, input);
                let limit = linker.faults.keep(limit.number());
                let compare = if name == "Above" { Condition::Above } else { Condition::Below };
                Some(compare(input?.0, limit?))
            }
        }
    }
}

impl Site<'_> {
    fn input(&self, linker: &mut Linker, value: &Value) -> Option<(usize, Range)> {
        let name = linker.faults.keep(value.text())?;
        let Some(&(input, range)) = self.declared.get(name) else {
            let error = value.error(format!("unknown input {name:?}"));
            linker.faults.push(match self.declared.is_empty() {
                true => error.with_help(format!("declare it: `inputs: {{{name:?}: (range: (0, 100))}}`")),
                false => {
                    error.with_choices("this brain declares", name, self.declared.keys().map(String::as_str))
                }
            });
            return None;
        };
        if let Some(set) = self.inputs[input].of.as_ref().filter(|set| !self.sets.contains(set)) {
            let error = value.error(format!("{name:?} describes one of {set:?}, but none is chosen here"));
            linker
                .faults
                .push(error.with_help(format!("add `for_each: {set:?}` to this node or to one above it")));
            return None;
        }
        Some((input, range))
    }
}

/// Reads all the items of `Name([…])`, going on past a faulty one.
fn each_item<T>(
    linker: &mut Linker,
    value: &Value,
    what: &str,
    mut read: impl FnMut(&mut Linker, &Value) -> Option<T>,
) -> Option<Vec<T>> {
    let example = format!("{}([…, …])", value.name().unwrap_or_default());
    let [list] = linker.faults.keep(value.arguments(&example))?;
    let items = linker.faults.keep(list.list(what))?;
    let read: Vec<Option<T>> = items.iter().map(|item| read(linker, item)).collect();
    read.into_iter().collect()
}
