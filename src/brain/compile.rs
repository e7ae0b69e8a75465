//! The second half of linking: from an expanded outline to the flat table.

use std::time::Duration;

use super::{
    CompiledBrain, Node, NodeKey, Pick, Scope, TacticRules, Then, ThenKind, Transition,
    outline::{Fields, FileKind, NodeOutline, Outline, ScopeOutline, WrittenField},
    syntax::{COOLDOWN, RANK, read_commit, read_pick},
};
use crate::{
    file::{Diagnostics, Family, Linker, NumberField, Value},
    score::{
        Condition, CurveReplacement, Declared, MODIFIER, MOMENTUM, RETRY, Score, ScoreContext, ScoreReader,
        THRESHOLD, Vocabulary,
    },
    tree::{ActionCall, TreeReader},
};

/// The score of a node that has none written.
const OMITTED_SCORE: Score = Score::Constant(1.0, None);

pub(super) fn compile(linker: &mut Linker, outline: Outline) -> Option<CompiledBrain> {
    let mut compiler = Compiler { node_count: outline.node_count, ..Compiler::default() };
    for inputs in outline.namespaces {
        let declared = compiler.vocabulary.declare(inputs, &mut linker.faults);
        compiler.namespaces.push(declared);
    }
    compiler.add_scope(linker, &outline.root, None);

    let mut tactic = None;
    match &outline.file_kind {
        FileKind::Brain => {}
        FileKind::Tree { file } => compiler.add_lone_tree(linker, file)?,
        FileKind::Tactic { file, conditions } => {
            compiler.nodes[0].then = Then::Join;
            let start = compiler.condition(linker, conditions, "start");
            let end = compiler.condition(linker, conditions, "end");
            tactic = TacticRules::read(file, start, end, &mut linker.faults);
        }
    }
    if linker.faults.has_errors() || linker.is_waiting() {
        return None;
    }

    let Compiler { vocabulary, nodes, scopes, mut namespaces, .. } = compiler;
    Some(CompiledBrain {
        source: outline.source,
        files: linker.files(),
        about: outline.about,
        inputs: vocabulary.inputs,
        declared: namespaces.swap_remove(0),
        sets: vocabulary.sets,
        by_key: nodes.iter().map(|node| (node.key, node.index)).collect(),
        has_draws: scopes.iter().any(|scope| matches!(scope.pick, Pick::Weighted { .. })),
        has_machines: scopes.iter().any(|scope| scope.pick == Pick::Machine),
        nodes,
        scopes,
        tactic,
    })
}

#[derive(Default)]
struct Compiler {
    vocabulary: Vocabulary,
    nodes: Vec<Node>,
    scopes: Vec<Scope>,
    /// The inputs that may be named in each of the outline's namespaces.
    namespaces: Vec<Declared>,
    /// The `for_each` of the node being compiled and of those above it.
    open_sets: Vec<String>,
    reader: ScoreReader,
    node_count: usize,
}

impl Compiler {
    /// Adds one node that always wins, and starts again at once however its tree ends.
    fn add_lone_tree(&mut self, linker: &mut Linker, file: &Value) -> Option<()> {
        let file_name = file.source().path().rsplit('/').next()?;
        let id = file_name.split('.').next()?;
        self.scopes[0].nodes.push(0);
        self.scopes[0].by_rank.push(0);
        self.add_node(linker, &NodeOutline::blank(id), None, false);
        self.nodes[0].then = self.tree(linker, file)?;
        self.nodes[0].retry = Duration::ZERO;
        Some(())
    }

    fn add_scope(&mut self, linker: &mut Linker, outline: &ScopeOutline, parent: Option<usize>) {
        let fields = &outline.fields;
        let faults = &mut linker.faults;
        let pick = match fields.get("pick") {
            Some(written) => read_pick(&written.value, faults),
            None => Some(Pick::default()),
        };
        let index = self.scopes.len();
        self.scopes.push(Scope {
            pick: pick.unwrap_or_default(),
            momentum: number_or_default(fields, MOMENTUM, faults),
            threshold: number_or_default(fields, THRESHOLD, faults),
            ..Scope::default()
        });

        // A faulty pick may be meant as one that needs no scores, so none is reported as missing.
        let needs_scores = pick.is_some_and(Pick::needs_scores);
        for node in &outline.nodes {
            self.scopes[index].nodes.push(self.nodes.len());
            self.add_node(linker, node, parent, needs_scores);
        }
        self.resolve_transitions(outline, index, &mut linker.faults);

        let scope = &mut self.scopes[index];
        let nodes = &self.nodes;
        scope.by_rank = scope.nodes.iter().copied().filter(|node| nodes[*node].active).collect();
        scope.by_rank.sort_by_key(|node| nodes[*node].rank);
        let has_targets = scope.by_rank.iter().any(|node| nodes[*node].for_each.is_some());
        scope.is_plain = scope.pick != Pick::Machine && !has_targets;
    }

    /// Points each transition of a scope at its node, and drops those that name none.
    fn resolve_transitions(&mut self, outline: &ScopeOutline, scope: usize, faults: &mut Diagnostics) {
        let members = &self.scopes[scope].nodes;
        for &member in members {
            self.nodes[member].next.retain_mut(|transition| {
                let id = transition.id.text().unwrap_or_default();
                if let Some(index) = outline.index_of(id) {
                    transition.to = members[index];
                    return true;
                }
                if !faults.is_full() {
                    let error =
                        transition.id.error(format!("there is no node {id:?} in this scope to move to"));
                    let ids = outline.nodes.iter().map(|node| node.id.as_str());
                    faults.push(error.with_choices("it has", id, ids));
                }
                false
            });
        }
    }

    /// Adds a node and all below it. A faulty node is added too, so that the faults below it are found.
    fn add_node(
        &mut self,
        linker: &mut Linker,
        outline: &NodeOutline,
        parent: Option<usize>,
        needs_score: bool,
    ) {
        let fields = &outline.fields;
        let outer_sets = self.open_sets.len();
        let for_each = self.open_set(&mut linker.faults, fields);
        let score = self.score(linker, outline, needs_score);
        let when = self.condition(linker, fields, "when");
        let keep = self.condition(linker, fields, "keep");
        let next = self.transitions(linker, fields);
        let then = self.action_or_tree(linker, fields).unwrap_or(Then::Scope(self.scopes.len()));
        let path = match parent {
            Some(parent) => format!("{}/{}", self.nodes[parent].path, outline.id),
            None => outline.id.clone(),
        };

        let index = self.nodes.len();
        let faults = &mut linker.faults;
        self.nodes.push(Node {
            key: NodeKey::of(&path),
            path,
            index,
            end: index + 1,
            parent,
            about: fields.read("about", Value::text, faults).unwrap_or_default().to_owned(),
            score,
            modifier: number_or_default(fields, MODIFIER, faults),
            active: fields.read("active", Value::flag, faults).unwrap_or(true),
            locked: fields.read("locked", Value::flag, faults).unwrap_or(false),
            when,
            keep,
            rank: fields.read(RANK.name, Value::whole_number, faults).unwrap_or(RANK.initial as i64),
            cooldown: seconds_or_default(fields, COOLDOWN, faults),
            cooldown_per_target: self.cooldown_per_target(fields, faults),
            retry: seconds_or_default(fields, RETRY, faults),
            commit: fields.read("commit", read_commit, faults).unwrap_or_default(),
            for_each,
            then,
            next,
            written: outline.written.clone(),
        });

        if let Some(scope) = &outline.scope {
            self.add_scope(linker, scope, Some(index));
            self.nodes[index].end = self.nodes.len();
        }
        self.open_sets.truncate(outer_sets);
    }

    fn cooldown_per_target(&self, fields: &Fields, faults: &mut Diagnostics) -> bool {
        let read = |value: &Value| match value.flag()? {
            true if self.open_sets.is_empty() => Err(value
                .error("this node has no target to keep a cooldown for")
                .with_help("give it, or a node above it, a `for_each`; or remove `cooldown_per_target`")),
            flag => Ok(flag),
        };
        fields.read("cooldown_per_target", read, faults).unwrap_or(false)
    }

    /// Reads a node's `then`. Gives `None` if it is a scope, or is faulty.
    fn action_or_tree(&mut self, linker: &mut Linker, fields: &Fields) -> Option<Then> {
        let then = &fields.get("then")?.value;
        let kind = ThenKind::of(then);
        let faults = &mut linker.faults;
        let with = fields.read("with", Value::parameters, faults);
        if let Some(with) = &with
            && kind != Some(ThenKind::Action)
        {
            let error = with.error("`with` holds an action's parameters, but this node has no action");
            faults.push(error.with_help("move it to where the `Action` is"));
        }

        match kind? {
            ThenKind::Action => {
                let [written_name] = faults.keep(ThenKind::Action.arguments(then))?;
                let name = faults.keep(written_name.label())?.to_owned();
                let place = written_name.place.clone();
                Some(Then::Action(ActionCall { name, place, with, position: 0, is_check: false }))
            }
            ThenKind::Tree => {
                let [reference] = faults.keep(ThenKind::Tree.arguments(then))?;
                linker.follow(reference, |linker, file| self.tree(linker, file))
            }
            ThenKind::Scope | ThenKind::Brain => None,
        }
    }

    fn tree(&mut self, linker: &mut Linker, file: &Value) -> Option<Then> {
        // A tree is passed one target, the innermost.
        let sets = &self.open_sets[self.open_sets.len().saturating_sub(1)..];
        let reader = TreeReader::new(&mut self.vocabulary, &mut self.reader, sets, &mut self.node_count);
        let tree = reader.read(linker, file)?;
        Some(Then::Tree(Box::new(tree)))
    }

    /// Reads a node's `for_each`, and makes that set's inputs readable in the node and below it.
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
        let score = match outline.fields.get("score") {
            Some(written) => {
                let (reader, context) = self.reader_for(written, &outline.replacements);
                let Some(score) = reader.score(linker, &context, &written.value) else {
                    return OMITTED_SCORE;
                };
                score
            }
            None if needs_score => {
                let error = outline.written[0].error(format!("the node {:?} needs a `score`", outline.id));
                let help =
                    "add `score: Constant(0.5)`; only under `pick: First` or `Machine` may it be left out";
                linker.faults.push(error.with_help(help));
                return OMITTED_SCORE;
            }
            None => OMITTED_SCORE,
        };
        self.report_unused_replacements(outline, &score, &mut linker.faults);
        score
    }

    fn report_unused_replacements(&self, outline: &NodeOutline, score: &Score, faults: &mut Diagnostics) {
        let inputs_with_curves = || score.curves().map(|term| self.vocabulary.inputs[term.input].name());
        for CurveReplacement { input, curve } in &outline.replacements {
            if !inputs_with_curves().any(|name| name == input) {
                let error =
                    curve.error(format!("the node {:?} has no curve on {input:?} to replace", outline.id));
                faults.push(error.with_choices("it has curves on", input, inputs_with_curves()));
            }
        }
    }

    fn condition(&mut self, linker: &mut Linker, fields: &Fields, name: &str) -> Option<Condition> {
        let written = fields.get(name)?;
        let (reader, context) = self.reader_for(written, &[]);
        reader.condition(linker, &context, &written.value)
    }

    fn transitions(&mut self, linker: &mut Linker, fields: &Fields) -> Vec<Transition> {
        let Some(written) = fields.get("next") else { return Vec::new() };
        let (reader, context) = self.reader_for(written, &[]);
        let list = linker.faults.keep(written.value.list("transition")).unwrap_or_default();
        list.iter().filter_map(|value| Transition::read(value, linker, reader, &context)).collect()
    }

    /// The reader of scores and conditions, with what those in a field may refer to.
    fn reader_for<'a>(
        &'a mut self,
        written: &WrittenField,
        replacements: &'a [CurveReplacement],
    ) -> (&'a mut ScoreReader, ScoreContext<'a>) {
        let context = ScoreContext {
            inputs: &self.vocabulary.inputs,
            declared: &self.namespaces[written.namespace],
            sets: &self.open_sets,
            replacements,
        };
        (&mut self.reader, context)
    }
}

fn number_or_default(fields: &Fields, field: NumberField, faults: &mut Diagnostics) -> f32 {
    fields.read(field.name, |value| field.parse(value), faults).unwrap_or(field.initial)
}

fn seconds_or_default(fields: &Fields, field: NumberField, faults: &mut Diagnostics) -> Duration {
    fields.read(field.name, Value::seconds, faults).unwrap_or(Duration::from_secs_f32(field.initial))
}
