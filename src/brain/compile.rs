//! The second half of linking: from an expanded outline to the flat table.

use std::time::Duration;

use super::{
    Commit, Node, NodeKey, Pick, Scope, Table, TacticRules, Then, Transition,
    expand::{Fields, NodeOutline, Outline, ScopeOutline},
};
use crate::{
    file::{Diagnostic, Diagnostics, Linker, Record, Value},
    score::{Condition, Declared, Score, ScoreReader, Site, Vocabulary},
    tree::{ActionCall, TreeReader},
};

const DEFAULT_RETRY: Duration = Duration::from_secs(1);

pub(super) fn compile(linker: &mut Linker, outline: Outline) -> Option<Table> {
    let mut compiler = Compiler { node_count: outline.nodes, ..Compiler::default() };
    for inputs in outline.declarations {
        compiler.declared.push(compiler.vocabulary.declare(inputs, &mut linker.faults));
    }
    compiler.scope(linker, &outline.root, None);
    if let Some(file) = &outline.lone_tree {
        compiler.lone_tree(linker, file)?;
    }
    let tactic = outline.tactic.and_then(|(file, fields)| {
        compiler.nodes[0].then = Then::Join;
        let conditions = ["start", "end"].map(|name| compiler.condition(linker, &fields, name));
        TacticRules::read(&file, conditions, &mut linker.faults)
    });
    let Compiler { vocabulary: Vocabulary { inputs, sets, .. }, nodes, scopes, mut declared, .. } = compiler;
    let by_key = nodes.iter().map(|node| (node.key, node.index)).collect();
    let files = linker.files();
    let declared = declared.swap_remove(0);
    let table = Table {
        source: outline.source,
        files,
        about: outline.about,
        inputs,
        declared,
        sets,
        has_draws: scopes.iter().any(|scope| matches!(scope.pick, Pick::Weighted { .. })),
        has_machines: scopes.iter().any(|scope| scope.pick == Pick::Machine),
        nodes,
        scopes,
        by_key,
        tactic,
    };
    (!linker.faults.has_errors() && !linker.is_waiting()).then_some(table)
}

#[derive(Default)]
struct Compiler {
    vocabulary: Vocabulary,
    nodes: Vec<Node>,
    scopes: Vec<Scope>,
    declared: Vec<Declared>,
    /// The `for_each` of the node being compiled and of those above it.
    open_sets: Vec<String>,
    reader: ScoreReader,
    node_count: usize,
}

impl Compiler {
    /// One node that always wins, and starts again at once however its tree ends.
    fn lone_tree(&mut self, linker: &mut Linker, file: &Value) -> Option<()> {
        let name = file.place.source.path().rsplit('/').next()?.split('.').next()?;
        self.scopes[0].nodes.push(0);
        self.scopes[0].by_rank.push(0);
        self.node(linker, &NodeOutline::blank(name), None, false);
        self.nodes[0].then = self.tree(linker, file)?;
        self.nodes[0].retry = Duration::ZERO;
        Some(())
    }

    fn tree(&mut self, linker: &mut Linker, file: &Value) -> Option<Then> {
        // A tree is passed one target, the innermost.
        let sets = &self.open_sets[self.open_sets.len().saturating_sub(1)..];
        let reader = TreeReader::new(&mut self.vocabulary, &mut self.reader, sets, &mut self.node_count);
        Some(Then::Tree(Box::new(reader.read(linker, file)?)))
    }

    /// `None` for a scope, and for a fault.
    fn task(&mut self, linker: &mut Linker, fields: &Fields) -> Option<Then> {
        let then = &fields.get("then")?.value;
        let faults = &mut linker.faults;
        let with = field(fields, "with", Value::parameters, faults);
        if then.name() == Some("Action") {
            let [name] = faults.keep(then.arguments("Action(\"patrol\")"))?;
            let (name, place) = (faults.keep(name.label())?.to_owned(), name.place.clone());
            return Some(Then::Action(ActionCall { name, place, with, position: 0, is_check: false }));
        }
        let misplaced =
            |with: Value| with.error("`with` holds an action's parameters, but this node has no action");
        faults.extend(with.map(|with| misplaced(with).with_help("move it to where the `Action` is")));
        then.name().filter(|name| *name == "Tree")?;
        let [file] = faults.keep(then.arguments("Tree(\"fetch.tree.ron\")"))?;
        linker.follow(file, |linker, file| self.tree(linker, file))
    }

    fn scope(&mut self, linker: &mut Linker, outline: &ScopeOutline, parent: Option<usize>) -> usize {
        let fields = &outline.fields;
        let faults = &mut linker.faults;
        let pick = fields.get("pick").map(|pick| read_pick(&pick.value, faults));
        let index = self.scopes.len();
        self.scopes.push(Scope {
            pick: pick.flatten().unwrap_or_default(),
            momentum: field(fields, "momentum", Value::amount, faults).unwrap_or(0.0),
            threshold: field(fields, "threshold", Value::number, faults).unwrap_or(0.0),
            ..Scope::default()
        });
        let needs_score = !matches!(pick, Some(Some(Pick::First | Pick::Machine) | None));
        for node in &outline.nodes {
            self.scopes[index].nodes.push(self.nodes.len());
            self.node(linker, node, parent, needs_score);
            let position = self.scopes[index].nodes.last().copied().unwrap_or_default();
            let end = self.nodes.len();
            self.nodes[position].end = end;
        }
        self.aim_transitions(outline, index, &mut linker.faults);
        let scope = &mut self.scopes[index];
        let nodes = &self.nodes;
        scope.by_rank = scope.nodes.iter().copied().filter(|node| nodes[*node].active).collect();
        scope.by_rank.sort_by_key(|node| nodes[*node].rank);
        scope.is_plain =
            scope.pick != Pick::Machine && scope.by_rank.iter().all(|node| nodes[*node].for_each.is_none());
        index
    }

    fn aim_transitions(&mut self, outline: &ScopeOutline, scope: usize, faults: &mut Diagnostics) {
        let members = &self.scopes[scope].nodes;
        for &member in members {
            self.nodes[member].next.retain_mut(|transition| {
                let id = transition.id.text().unwrap_or_default();
                let found = outline.position_of(id).map(|position| transition.to = members[position]);
                if found.is_none() && !faults.is_full() {
                    let error =
                        transition.id.error(format!("there is no node {id:?} in this scope to move to"));
                    faults.push(error.with_choices(
                        "it has",
                        id,
                        outline.nodes.iter().map(|node| node.id.as_str()),
                    ));
                }
                found.is_some()
            });
        }
    }

    fn transitions(&mut self, linker: &mut Linker, fields: &Fields) -> Vec<Transition> {
        let Some(written) = fields.get("next") else { return Vec::new() };
        let inputs = &self.vocabulary.inputs;
        let declared = &self.declared[written.declarations];
        let site = Site { inputs, declared, sets: &self.open_sets, replacements: &[] };
        let list = linker.faults.keep(written.value.list("transition")).unwrap_or_default();
        list.iter().filter_map(|value| Transition::read(value, linker, &mut self.reader, &site)).collect()
    }

    /// Adds a row even for a faulty node, so that the faults below it are found too.
    fn node(&mut self, linker: &mut Linker, outline: &NodeOutline, parent: Option<usize>, needs_score: bool) {
        let outer_sets = self.open_sets.len();
        let for_each = self.open_set(&mut linker.faults, &outline.fields);
        let score = self.score(linker, outline, needs_score);
        let [when, keep] = ["when", "keep"].map(|name| self.condition(linker, &outline.fields, name));
        let next = self.transitions(linker, &outline.fields);
        let path = match parent {
            Some(parent) => format!("{}/{}", self.nodes[parent].path, outline.id),
            None => outline.id.clone(),
        };
        let then = self.task(linker, &outline.fields).unwrap_or(Then::Scope(self.scopes.len()));
        let index = self.nodes.len();
        let key = NodeKey::of(&path);
        let fields = &outline.fields;
        let faults = &mut linker.faults;
        self.nodes.push(Node {
            path,
            key,
            index,
            end: index + 1,
            parent,
            about: field(fields, "about", Value::text, faults).unwrap_or_default().to_owned(),
            score,
            modifier: field(fields, "modifier", Value::number, faults).unwrap_or(0.0),
            active: field(fields, "active", Value::flag, faults).unwrap_or(true),
            locked: field(fields, "locked", Value::flag, faults).unwrap_or(false),
            when,
            keep,
            rank: field(fields, "rank", Value::whole_number, faults).unwrap_or(0),
            cooldown: field(fields, "cooldown", Value::seconds, faults).unwrap_or_default(),
            retry: field(fields, "retry", Value::seconds, faults).unwrap_or(DEFAULT_RETRY),
            commit: field(fields, "commit", read_commit, faults).unwrap_or_default(),
            for_each,
            then,
            next,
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
        Some(self.vocabulary.target_set(name, &value.place))
    }

    fn score(&mut self, linker: &mut Linker, outline: &NodeOutline, needs_score: bool) -> Score {
        let left_out = Score::Constant(1.0, None);
        let score = match outline.fields.get("score") {
            Some(written) => {
                let inputs = &self.vocabulary.inputs;
                let declared = &self.declared[written.declarations];
                let site = Site { inputs, declared, sets: &self.open_sets, replacements: &outline.curves };
                let Some(score) = self.reader.score(linker, &site, &written.value) else { return left_out };
                score
            }
            None if needs_score => {
                let error = outline.written[0].error(format!("the node {:?} needs a `score`", outline.id));
                let help =
                    "add `score: Constant(0.5)`; only under `pick: First` or `Machine` may it be left out";
                linker.faults.push(error.with_help(help));
                return left_out;
            }
            None => left_out,
        };
        let read = || score.curves().map(|term| self.vocabulary.inputs[term.input].name());
        for (name, curve) in outline.curves.iter().filter(|(name, _)| !read().any(|input| input == name)) {
            let error = curve.error(format!("the node {:?} has no curve on {name:?} to replace", outline.id));
            linker.faults.push(error.with_choices("it has curves on", name, read()));
        }
        score
    }

    fn condition(&mut self, linker: &mut Linker, fields: &Fields, name: &str) -> Option<Condition> {
        let written = fields.get(name)?;
        let inputs = &self.vocabulary.inputs;
        let declared = &self.declared[written.declarations];
        let site = Site { inputs, declared, sets: &self.open_sets, replacements: &[] };
        self.reader.condition(linker, &site, &written.value)
    }
}

fn field<'a, T>(
    fields: &'a Fields,
    name: &str,
    read: impl FnOnce(&'a Value) -> Result<T, Diagnostic>,
    faults: &mut Diagnostics,
) -> Option<T> {
    faults.keep(read(&fields.get(name)?.value))
}

fn read_commit(value: &Value) -> Result<Commit, Diagnostic> {
    match value.variant("commitment", &["Seconds", "UntilDone"])? {
        "Seconds" => value.arguments::<1>("Seconds(2)")?[0].seconds().map(Commit::For),
        name => value.arguments::<0>(name).map(|_| Commit::UntilDone),
    }
}

fn read_pick(value: &Value, faults: &mut Diagnostics) -> Option<Pick> {
    match faults.keep(value.variant("pick", &["Best", "Weighted", "First", "Machine"]))? {
        "Weighted" => {
            let record = Record::new(value, "`Weighted`", &["within"], faults)?;
            Some(Pick::Weighted { within: record.required("within", Value::amount, faults)? })
        }
        name => faults.keep(value.arguments::<0>(name)).map(|_| match name {
            "First" => Pick::First,
            "Machine" => Pick::Machine,
            _ => Pick::Best,
        }),
    }
}
