//! The second half of linking: from an expanded outline to the flat table.

use std::{collections::HashMap, time::Duration};

use super::{
    ActionCall, Commit, Node, NodeKey, Pick, Scope, Table, TargetSet, Then,
    expand::{Fields, NodeOutline, Outline, ScopeOutline},
};
use crate::{
    file::{Diagnostic, Diagnostics, Linker, Place, Record, Value},
    score::{Condition, Declared, Input, Score, ScoreReader, Site},
};

const DEFAULT_RETRY: Duration = Duration::from_secs(1);

pub(super) fn compile(linker: &mut Linker, outline: Outline) -> Option<Table> {
    let table = Table {
        source: outline.source,
        about: outline.about,
        inputs: Vec::new(),
        sets: Vec::new(),
        nodes: Vec::new(),
        scopes: Vec::new(),
        by_key: HashMap::new(),
    };
    let mut compiler =
        Compiler { table, declared: Vec::new(), open_sets: Vec::new(), reader: ScoreReader::default() };
    compiler.declare(&mut linker.faults, outline.declarations);
    compiler.scope(linker, &outline.root, None);
    (!linker.faults.has_errors() && !linker.is_waiting()).then_some(compiler.table)
}

struct Compiler {
    table: Table,
    declared: Vec<Declared>,
    /// The `for_each` of the node being compiled and of those above it.
    open_sets: Vec<String>,
    reader: ScoreReader,
}

impl Compiler {
    fn declare(&mut self, faults: &mut Diagnostics, declarations: Vec<Vec<Input>>) {
        let mut positions: HashMap<String, usize> = HashMap::new();
        for inputs in declarations {
            let mut declared = Declared::new();
            let first_own = self.table.inputs.len();
            for mut input in inputs {
                input.set = input.of.as_ref().map(|name| self.target_set(name, &input.place));
                let position = *positions.entry(input.name.clone()).or_insert(self.table.inputs.len());
                declared.insert(input.name.clone(), (position, input.range));
                match self.table.inputs.get_mut(position) {
                    None => self.table.inputs.push(input),
                    // A brain that extends another may declare an input anew.
                    Some(known) if position >= first_own => *known = input,
                    Some(known) => faults.extend(merge_included(known, input).err()),
                }
            }
            self.declared.push(declared);
        }
    }

    fn target_set(&mut self, name: &str, place: &Place) -> usize {
        let sets = &mut self.table.sets;
        sets.iter().position(|set| set.name == name).unwrap_or_else(|| {
            sets.push(TargetSet { name: name.to_owned(), place: place.clone() });
            sets.len() - 1
        })
    }

    fn scope(&mut self, linker: &mut Linker, outline: &ScopeOutline, parent: Option<usize>) -> usize {
        let (fields, faults) = (&outline.fields, &mut linker.faults);
        let pick = fields.get("pick").map(|pick| read_pick(&pick.value, faults));
        let index = self.table.scopes.len();
        self.table.scopes.push(Scope {
            nodes: Vec::new(),
            pick: pick.flatten().unwrap_or_default(),
            momentum: field(fields, "momentum", Value::amount, faults).unwrap_or(0.0),
            threshold: field(fields, "threshold", Value::number, faults).unwrap_or(0.0),
        });
        let needs_score = !matches!(pick, Some(Some(Pick::First) | None));
        for node in &outline.nodes {
            self.table.scopes[index].nodes.push(self.table.nodes.len());
            self.node(linker, node, parent, needs_score);
        }
        index
    }

    /// Adds a row even for a faulty node, so that the faults below it are found too.
    fn node(&mut self, linker: &mut Linker, outline: &NodeOutline, parent: Option<usize>, needs_score: bool) {
        let outer_sets = self.open_sets.len();
        let for_each = self.open_set(&mut linker.faults, &outline.fields);
        let score = self.score(linker, outline, needs_score);
        let [when, keep] = ["when", "keep"].map(|name| self.condition(linker, &outline.fields, name));
        let path = match parent {
            Some(parent) => format!("{}/{}", self.table.nodes[parent].path, outline.id),
            None => outline.id.clone(),
        };
        let (index, key) = (self.table.nodes.len(), NodeKey::of(&path));
        let (fields, faults) = (&outline.fields, &mut linker.faults);
        self.table.by_key.insert(key, index);
        self.table.nodes.push(Node {
            path,
            key,
            index,
            parent,
            about: field(fields, "about", Value::text, faults).unwrap_or_default().to_owned(),
            score,
            modifier: field(fields, "modifier", Value::number, faults).unwrap_or(0.0),
            active: field(fields, "active", Value::flag, faults).unwrap_or(true),
            when,
            keep,
            rank: field(fields, "rank", Value::whole_number, faults).unwrap_or(0),
            cooldown: field(fields, "cooldown", Value::seconds, faults).unwrap_or_default(),
            retry: field(fields, "retry", Value::seconds, faults).unwrap_or(DEFAULT_RETRY),
            commit: field(fields, "commit", read_commit, faults).unwrap_or_default(),
            for_each,
            then: read_action(fields, faults).map_or(Then::Scope(self.table.scopes.len()), Then::Action),
            written: outline.written.clone(),
        });
        if let Some(scope) = &outline.scope {
            self.scope(linker, scope, Some(index));
        }
        self.open_sets.truncate(outer_sets);
    }

    fn open_set(&mut self, faults: &mut Diagnostics, fields: &Fields) -> Option<usize> {
        let value = &fields.get("for_each")?.value;
        let name = faults.keep(value.label())?;
        if self.open_sets.iter().any(|open| open == name) {
            let error = value.error(format!("a node above this one has already chosen one of {name:?}"));
            faults.push(error.with_help("remove this `for_each`: the target is passed down"));
        }
        self.open_sets.push(name.to_owned());
        Some(self.target_set(name, &value.place))
    }

    fn score(&mut self, linker: &mut Linker, outline: &NodeOutline, needs_score: bool) -> Score {
        let left_out = Score::Constant(1.0, None);
        let score = match outline.fields.get("score") {
            Some(written) => {
                let (inputs, declared) = (&self.table.inputs, &self.declared[written.declarations]);
                let site = Site { inputs, declared, sets: &self.open_sets, replacements: &outline.curves };
                let Some(score) = self.reader.score(linker, &site, &written.value) else { return left_out };
                score
            }
            None if needs_score => {
                let error = outline.written[0].error(format!("the node {:?} needs a `score`", outline.id));
                let help = "add `score: Constant(0.5)`; only under `pick: First` may it be left out";
                linker.faults.push(error.with_help(help));
                return left_out;
            }
            None => left_out,
        };
        let read = || score.curves().map(|term| self.table.inputs[term.input].name());
        for (name, curve) in outline.curves.iter().filter(|(name, _)| !read().any(|input| input == name)) {
            let error = curve.error(format!("the node {:?} has no curve on {name:?} to replace", outline.id));
            linker.faults.push(error.with_choices("it has curves on", name, read()));
        }
        score
    }

    fn condition(&mut self, linker: &mut Linker, fields: &Fields, name: &str) -> Option<Condition> {
        let written = fields.get(name)?;
        let (inputs, declared) = (&self.table.inputs, &self.declared[written.declarations]);
        let site = Site { inputs, declared, sets: &self.open_sets, replacements: &[] };
        self.reader.condition(linker, &site, &written.value)
    }
}

/// Included brains may give an input their own range, but it is still one number from the game.
fn merge_included(known: &mut Input, included: Input) -> Result<(), Diagnostic> {
    let fields =
        [&known.field, &included.field].map(|field| field.as_ref().and_then(|field| field.text().ok()));
    if known.of != included.of || matches!(fields, [Some(first), Some(second)] if first != second) {
        let other = known.place.source.path();
        let error = included.place.error(format!("{:?} has another `of` or `field` in {other}", known.name));
        return Err(error.with_help("make the two agree, or rename one"));
    }
    known.field = known.field.take().or(included.field);
    Ok(())
}

fn field<'a, T>(
    fields: &'a Fields,
    name: &str,
    read: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
    faults: &mut Diagnostics,
) -> Option<T> {
    faults.keep(read(&fields.get(name)?.value))
}

fn read_action(fields: &Fields, faults: &mut Diagnostics) -> Option<ActionCall> {
    let then = &fields.get("then")?.value;
    let with = field(fields, "with", |with| with.map("with: {\"speed\": 4.5}").map(|_| with.clone()), faults);
    if then.name() != Some("Action") {
        let misplaced =
            |with: Value| with.error("`with` holds an action's parameters, but this node has no action");
        faults.extend(with.map(|with| misplaced(with).with_help("move it to a node with `then: Action(…)`")));
        return None;
    }
    let [name] = faults.keep(then.arguments("Action(\"patrol\")"))?;
    Some(ActionCall { name: faults.keep(name.label())?.to_owned(), place: name.place.clone(), with })
}

fn read_commit(value: &Value) -> Result<Commit, Diagnostic> {
    match value.variant("commitment", &["Seconds", "UntilDone"])? {
        "Seconds" => value.arguments::<1>("Seconds(2)")?[0].seconds().map(Commit::For),
        name => value.arguments::<0>(name).map(|_| Commit::UntilDone),
    }
}

fn read_pick(value: &Value, faults: &mut Diagnostics) -> Option<Pick> {
    match faults.keep(value.variant("pick", &["Best", "Weighted", "First"]))? {
        "Weighted" => {
            let record = Record::new(value, "`Weighted`", &["within"], faults)?;
            Some(Pick::Weighted { within: record.required("within", Value::amount, faults)? })
        }
        name => faults
            .keep(value.arguments::<0>(name))
            .map(|_| if name == "First" { Pick::First } else { Pick::Best }),
    }
}
