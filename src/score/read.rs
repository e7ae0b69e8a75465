//! Reading scores and conditions from RON.

use std::collections::HashMap;

use super::{
    Combiner, Comparison, Condition, ConditionKind, CurveArgument, CurveTerm, Declared, DeclaredInput, Input,
    Operand, Range, Relation, Score, ScoreKind, VariableRange, WrittenOperand, WrittenRange,
    syntax::{CONSTANT, WEIGHT},
    vocabulary::{look_up, resolve_range},
};
use crate::{
    curve::{CurveSource, read_curve_file, read_shape},
    file::{Diagnostic, Family, Linker, MAX_NESTING, Record, Value, resolve},
};

/// Includes can multiply a few large scores past any memory while staying under the node limit.
const MAX_TERMS: usize = 1_000_000;

/// Reads all the scores and conditions of one brain.
#[derive(Default)]
pub(crate) struct ScoreReader {
    /// How many scores and conditions have been read so far.
    terms: usize,
    /// Each curve is compiled once, however many scores use it.
    curves: HashMap<CurveKey, Option<CurveSource>>,
}

/// Tells one written curve from another.
#[derive(PartialEq, Eq, Hash)]
struct CurveKey {
    path: String,
    /// The byte at which an inline shape starts. A curve's own file needs none.
    start: Option<usize>,
}

/// What a score or a condition may refer to, which depends on where in a brain it is written.
pub(crate) struct ScoreContext<'a> {
    /// All the brain's inputs so far.
    pub inputs: &'a [Input],
    /// The inputs that this file may name.
    pub declared: &'a Declared,
    /// The sets of targets that the node and those above it choose from.
    pub sets: &'a [String],
    pub replacements: &'a [CurveReplacement],
}

/// A curve that an override puts in place of a node's curves on one input.
pub(crate) struct CurveReplacement {
    pub input: String,
    /// A file's path, or a shape.
    pub curve: Value,
}

impl ScoreReader {
    pub fn score(&mut self, linker: &mut Linker, context: &ScoreContext, value: &Value) -> Option<Score> {
        self.nested_score(linker, context, value, 1)
    }

    pub fn condition(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        value: &Value,
    ) -> Option<Condition> {
        self.nested_condition(linker, context, value, 1)
    }

    /// Counts one more score or condition. Gives `None` if reading must stop here.
    fn count_term(&mut self, linker: &mut Linker, value: &Value, depth: usize) -> Option<()> {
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

    fn nested_score(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        value: &Value,
        depth: usize,
    ) -> Option<Score> {
        self.count_term(linker, value, depth)?;
        let kind = linker.faults.keep(ScoreKind::read(value))?;
        match kind {
            ScoreKind::Constant => {
                let [number] = linker.faults.keep(kind.arguments(value))?;
                let constant = linker.faults.keep(CONSTANT.parse(number))?;
                Some(Score::Constant(constant, Some(number.place.clone())))
            }
            ScoreKind::Curve => self.curve_term(linker, context, value, depth).map(Score::Curve),
            ScoreKind::Combined(combiner) => {
                let parts = read_list(linker, kind, value, |linker, part| {
                    if combiner.takes_outcomes() {
                        self.outcome(linker, context, part, depth + 1)
                    } else {
                        self.nested_score(linker, context, part, depth + 1)
                    }
                })?;
                Some(Score::Combined(combiner, parts))
            }
        }
    }

    /// Reads `(chance: …, worth: …)` as the product of the two.
    fn outcome(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        value: &Value,
        depth: usize,
    ) -> Option<Score> {
        let fields = ["chance", "worth"];
        let record = Record::new(value, "an outcome", &fields, &mut linker.faults)?;
        let [chance, worth] = fields.map(|field| {
            let part = record.require(field, &mut linker.faults)?;
            self.nested_score(linker, context, part, depth)
        });
        Some(Score::Combined(Combiner::Product, vec![chance?, worth?]))
    }

    fn curve_term(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        value: &Value,
        depth: usize,
    ) -> Option<CurveTerm> {
        let record = ScoreKind::Curve.record(value, &mut linker.faults)?;
        let argument = self.curve_argument(linker, context, &record, depth);
        let range = linker.faults.keep(context.range_of_curve(&record));
        let weight = WEIGHT.read(&record, &mut linker.faults);
        let source = match context.replacement_for(&record) {
            Some(file) if file.text().is_ok() => self.curve_file(linker, file),
            Some(shape) => self.inline_curve(linker, shape),
            None => self.written_curve(linker, value, &record),
        };
        let locked = record.optional("locked", Value::flag, &mut linker.faults).unwrap_or(false);

        let mut source = source?;
        source.locked |= locked;
        let has_own_range = record.get("range").is_some();
        Some(CurveTerm { argument: argument?, range: range?, has_own_range, weight: weight?, source })
    }

    /// Reads the `input` or the `score` of a `Curve(…)`.
    fn curve_argument(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        record: &Record,
        depth: usize,
    ) -> Option<CurveArgument> {
        let Some(score) = record.get("score") else {
            let input = record.required("input", |name| context.input(name), &mut linker.faults)?;
            return Some(CurveArgument::Input(input.index));
        };
        if record.get("input").is_some() {
            linker.faults.push(
                score.error("this curve has both `input` and `score`").with_help("keep one of the two"),
            );
        }
        Some(CurveArgument::Score(Box::new(self.nested_score(linker, context, score, depth + 1)?)))
    }

    /// Reads the `file` or the `shape` of a `Curve(…)`.
    fn written_curve(&mut self, linker: &mut Linker, value: &Value, record: &Record) -> Option<CurveSource> {
        let error = match (record.get("file"), record.get("shape")) {
            (Some(file), None) => return self.curve_file(linker, file),
            (None, Some(shape)) => return self.inline_curve(linker, shape),
            (Some(_), Some(shape)) => {
                shape.error("this curve has both `file` and `shape`").with_help("keep one of the two")
            }
            (None, None) => value
                .error("this curve has neither `file` nor `shape`")
                .with_help("add `shape: Linear()`, or `file: \"name.curve.ron\"`"),
        };
        linker.faults.push(error);
        None
    }

    fn curve_file(&mut self, linker: &mut Linker, reference: &Value) -> Option<CurveSource> {
        let path = resolve(reference.source().path(), linker.faults.keep(reference.label())?);
        let cached = self.curves.entry(CurveKey { path, start: None }).or_default();
        // A failure is tried again, so that each line that names a missing file gets its own error.
        if cached.is_none() {
            *cached = linker.follow(reference, read_curve_file);
        }
        cached.clone()
    }

    fn inline_curve(&mut self, linker: &mut Linker, shape: &Value) -> Option<CurveSource> {
        let key = CurveKey { path: shape.source().path().to_owned(), start: Some(shape.start()) };
        self.curves.entry(key).or_insert_with(|| read_shape(shape, &mut linker.faults)).clone()
    }

    fn nested_condition(
        &mut self,
        linker: &mut Linker,
        context: &ScoreContext,
        value: &Value,
        depth: usize,
    ) -> Option<Condition> {
        self.count_term(linker, value, depth)?;
        let kind = linker.faults.keep(ConditionKind::read(value))?;
        let mut read_part =
            |linker: &mut Linker, part: &Value| self.nested_condition(linker, context, part, depth + 1);
        match kind {
            ConditionKind::Above => read_comparison(linker, context, kind, value, Relation::Above),
            ConditionKind::Below => read_comparison(linker, context, kind, value, Relation::Below),
            ConditionKind::AtLeast => read_comparison(linker, context, kind, value, Relation::AtLeast),
            ConditionKind::AtMost => read_comparison(linker, context, kind, value, Relation::AtMost),
            ConditionKind::Equals => read_comparison(linker, context, kind, value, Relation::Equals),
            ConditionKind::All => read_list(linker, kind, value, read_part).map(Condition::All),
            ConditionKind::Any => read_list(linker, kind, value, read_part).map(Condition::Any),
            ConditionKind::Not => {
                let [part] = linker.faults.keep(kind.arguments(value))?;
                Some(Condition::Not(Box::new(read_part(linker, part)?)))
            }
        }
    }
}

impl ScoreContext<'_> {
    /// Looks up the input that `value` names, if it can be read here.
    fn input(&self, value: &Value) -> Result<DeclaredInput, Diagnostic> {
        let input = look_up(self.declared, value)?;
        self.check_is_chosen(input.index, value)?;
        Ok(input)
    }

    /// Refuses an input that is about a set from which no node chooses here.
    fn check_is_chosen(&self, input: usize, place: &Value) -> Result<(), Diagnostic> {
        let input = &self.inputs[input];
        let Some(set) = input.of.as_ref().filter(|set| !self.sets.contains(set)) else { return Ok(()) };
        let error =
            place.error(format!("{:?} describes one of {set:?}, but none is chosen here", input.name));
        Err(error.with_help(format!("add `for_each: {set:?}` to this node or to one above it")))
    }

    /// The `range` of a `Curve(…)`, or else that of its input. A score's is 0..1.
    fn range_of_curve(&self, curve: &Record) -> Result<VariableRange, Diagnostic> {
        let input = curve.get("input");
        if let Some(range) = curve.get("range") {
            let written = WrittenRange::read(range, input.and_then(|name| name.text().ok()))?;
            return resolve_range(&written, self.declared, |name| self.input(name));
        }
        // A faulty input is reported as the curve's argument.
        let Some((name, declared)) = input.and_then(|name| Some((name, self.input(name).ok()?))) else {
            return Ok(Range::UNIT.into());
        };
        for end in declared.range.inputs() {
            self.check_is_chosen(end, name)?;
        }
        Ok(declared.range)
    }

    /// The curve that the last override of a `Curve(…)`'s input gives.
    fn replacement_for(&self, curve: &Record) -> Option<&Value> {
        let name = curve.get("input")?.text().ok()?;
        let replacement = self.replacements.iter().rfind(|replacement| replacement.input == name)?;
        Some(&replacement.curve)
    }

    /// Reads a number, or the name of an input.
    fn operand(&self, value: &Value) -> Result<Operand, Diagnostic> {
        match WrittenOperand::read(value)? {
            WrittenOperand::Number(number) => Ok(Operand::Number(number)),
            WrittenOperand::Name(name) => Ok(Operand::Input(self.input(&name)?.index)),
        }
    }
}

/// Reads `Name("input", limit)`.
fn read_comparison(
    linker: &mut Linker,
    context: &ScoreContext,
    kind: ConditionKind,
    value: &Value,
    relation: Relation,
) -> Option<Condition> {
    let [name, written_limit] = linker.faults.keep(kind.arguments(value))?;
    let input = linker.faults.keep(context.input(name));
    let limit = linker.faults.keep(context.operand(written_limit))?;
    let input = input?.index;
    if limit == Operand::Input(input) {
        let error = written_limit.error("this compares an input with itself");
        linker.faults.push(error.with_help("write a number, or name another input"));
    }
    Some(Condition::Compare(Comparison { input, relation, limit }))
}

/// Reads the items of `Name([…])`. It goes on past a faulty one, so that every fault is reported.
fn read_list<F: Family, T>(
    linker: &mut Linker,
    kind: F,
    value: &Value,
    mut read_item: impl FnMut(&mut Linker, &Value) -> Option<T>,
) -> Option<Vec<T>> {
    let [list] = linker.faults.keep(kind.arguments(value))?;
    let items = linker.faults.keep(list.list(F::NOUN))?;
    let parts: Vec<T> = items.iter().filter_map(|item| read_item(linker, item)).collect();
    (parts.len() == items.len()).then_some(parts)
}
