//! The second half of linking: from an expanded outline to the flat table.

use std::time::Duration;

use super::{
    CompiledBrain, Layer, LayerId, Node, NodeKey, Pick, Scope, TacticRules, Then, ThenKind, Transition,
    clocks::link_clocks,
    outline::{Fields, FileKind, NodeOutline, Outline, ScopeOutline, WrittenField},
    spatial::{SpatialDeclarations, check_declared_sets, check_influence_inputs},
    syntax::{COOLDOWN, RANK, read_commit, read_pick},
};
use crate::{
    file::{Diagnostics, Family, Linker, NumberField, Value},
    score::{
        Ceiling, Condition, CurveReplacement, Declared, MODIFIER, MOMENTUM, RETRY, Score, ScoreContext,
        ScoreReader, THRESHOLD, Vocabulary,
    },
    tree::{ActionCall, TreeReader},
};

/// The score of a node that has none written.
const OMITTED_SCORE: Score = Score::Constant(1.0, None);

pub(super) fn compile(linker: &mut Linker, outline: Outline) -> Option<CompiledBrain> {
    let mut compiler = Compiler { node_count: outline.node_count, ..Compiler::default() };
    compiler.prefixes = vec![Vec::new(); outline.namespaces.len()];
    compiler.prefixes[0].push(String::new());
    outline.root.collect_prefixes("", &mut compiler.prefixes);
    let SpatialDeclarations { places, influence } = SpatialDeclarations::read(linker, &outline.namespaces);
    for (namespace, prefixes) in outline.namespaces.into_iter().zip(&compiler.prefixes) {
        let declared = compiler.vocabulary.declare(namespace.inputs, prefixes, &mut linker.faults);
        compiler.namespaces.push(declared);
    }
    compiler.layers.push(Layer { id: LayerId::FIRST, scope: 0 });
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
    if linker.is_waiting() {
        return None;
    }

    let Compiler { mut vocabulary, mut nodes, scopes, layers, mut namespaces, .. } = compiler;
    let by_key = nodes.iter().map(|node| (node.key, node.index)).collect();
    let clocks = link_clocks(&mut vocabulary.inputs, &mut nodes, &by_key, &mut linker.faults);
    check_influence_inputs(&vocabulary.inputs, &influence, &mut linker.faults);
    check_declared_sets(&places, &outline.option_headers, &vocabulary.inputs, &mut linker.faults);
    if linker.faults.has_errors() {
        return None;
    }
    for node in nodes.iter_mut().filter(|node| node.for_each.is_some()) {
        node.ceiling = Some(Box::new(Ceiling::of(&node.score, node.when.as_ref(), &vocabulary.inputs)));
    }
    Some(CompiledBrain {
        source: outline.source,
        files: linker.files(),
        about: outline.about,
        inputs: vocabulary.inputs,
        declared: namespaces.swap_remove(0),
        sets: vocabulary.sets,
        by_key,
        clocks,
        has_draws: scopes.iter().any(|scope| matches!(scope.pick, Pick::Weighted { .. })),
        has_machines: scopes.iter().any(|scope| scope.pick == Pick::Machine),
        nodes,
        scopes,
        layers,
        tactic,
        options: outline.options,
        option_headers: outline.option_headers,
        places,
        influence,
    })
}

/// Where in the table a node goes.
#[derive(Clone, Copy)]
struct Position {
    parent: Option<usize>,
    scope: usize,
}

#[derive(Default)]
struct Compiler {
    vocabulary: Vocabulary,
    nodes: Vec<Node>,
    scopes: Vec<Scope>,
    layers: Vec<Layer>,
    /// The inputs that may be named in each of the outline's namespaces.
    namespaces: Vec<Declared>,
    /// For each namespace, what comes before the paths of its nodes.
    prefixes: Vec<Vec<String>>,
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
        self.add_node(linker, &NodeOutline::blank(id), Position { parent: None, scope: 0 }, false);
        self.finish_scope(0);
        self.nodes[0].then = self.tree(linker, file, 0)?;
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
            slot: fields.read("slot", Value::label, faults).map(str::to_owned),
            ..Scope::default()
        });

        // A faulty pick may be meant as one that needs no scores, so none is reported as missing.
        let needs_scores = pick.is_some_and(Pick::needs_scores);
        let mut members = Vec::new();
        for node in &outline.nodes {
            members.push(self.nodes.len());
            if is_layer(node, parent, &mut linker.faults) {
                self.add_layer(linker, node);
            } else {
                // A layer in the wrong place has been reported, and would need no score in the right one.
                let is_misplaced_layer =
                    node.fields.get("layer").is_some_and(|layer| layer.value.flag().unwrap_or(false));
                self.add_node(
                    linker,
                    node,
                    Position { parent, scope: index },
                    needs_scores && !is_misplaced_layer,
                );
            }
        }
        self.resolve_transitions(outline, &members, &mut linker.faults);
        self.finish_scope(index);
    }

    /// Adds a node in a scope of its own, where it has no rivals.
    fn add_layer(&mut self, linker: &mut Linker, node: &NodeOutline) {
        let scope = self.scopes.len();
        self.scopes.push(Scope { pick: Pick::First, ..Scope::default() });
        self.layers.push(Layer { id: LayerId(Some(NodeKey::of(&node.id))), scope });
        self.add_node(linker, node, Position { parent: None, scope }, false);
        self.finish_scope(scope);
    }

    /// Fills in the fields of a scope that follow from its nodes.
    fn finish_scope(&mut self, index: usize) {
        let scope = &mut self.scopes[index];
        let nodes = &mut self.nodes;
        scope.by_rank = scope.nodes.iter().copied().filter(|node| nodes[*node].active).collect();
        scope.by_rank.sort_by_key(|node| nodes[*node].rank);
        scope.has_targets = scope.by_rank.iter().any(|node| nodes[*node].for_each.is_some());

        let mut rank = None;
        let mut rank_order = 0;
        for node in &scope.by_rank {
            let node = &mut nodes[*node];
            rank_order += u32::from(rank.replace(node.rank) != Some(node.rank));
            node.rank_order = rank_order;
        }
    }

    /// Points each transition of a scope at its node, and drops those that name none.
    fn resolve_transitions(&mut self, outline: &ScopeOutline, members: &[usize], faults: &mut Diagnostics) {
        let scopes: Vec<usize> = members.iter().map(|member| self.nodes[*member].scope).collect();
        for (&member, &scope) in members.iter().zip(&scopes) {
            self.nodes[member].next.retain_mut(|transition| {
                let id = transition.id.text().unwrap_or_default();
                if let Some(index) = outline.index_of(id).filter(|index| scopes[*index] == scope) {
                    transition.to = members[index];
                    return true;
                }
                if !faults.is_full() {
                    let error =
                        transition.id.error(format!("there is no node {id:?} in this scope to move to"));
                    let siblings = outline.nodes.iter().zip(&scopes).filter(|(_, other)| **other == scope);
                    let ids = siblings.map(|(node, _)| node.id.as_str());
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
        Position { parent, scope }: Position,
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
        let layer = match parent {
            Some(parent) => self.nodes[parent].layer,
            None => self
                .layers
                .iter()
                .rfind(|layer| layer.scope == scope)
                .map_or(LayerId::FIRST, |layer| layer.id),
        };
        self.scopes[scope].nodes.push(index);
        let faults = &mut linker.faults;
        self.nodes.push(Node {
            key: NodeKey::of(&path),
            path,
            index,
            end: index + 1,
            parent,
            scope,
            layer,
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
            is_timed: false,
            rank_order: 0,
            ceiling: None,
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
        let WrittenField { value: then, namespace } = fields.get("then")?;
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
                Some(Then::Action(ActionCall {
                    name,
                    place,
                    with,
                    position: 0,
                    is_check: false,
                    sets: Vec::new(),
                }))
            }
            ThenKind::Tree => {
                let [reference] = faults.keep(ThenKind::Tree.arguments(then))?;
                linker.follow(reference, |linker, file| self.tree(linker, file, *namespace))
            }
            ThenKind::Scope | ThenKind::Brain => None,
        }
    }

    fn tree(&mut self, linker: &mut Linker, file: &Value, namespace: usize) -> Option<Then> {
        // A tree is passed one target, the innermost.
        let sets = &self.open_sets[self.open_sets.len().saturating_sub(1)..];
        let prefixes = &self.prefixes[namespace];
        let reader =
            TreeReader::new(&mut self.vocabulary, &mut self.reader, sets, prefixes, &mut self.node_count);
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
        let inputs_with_curves =
            || score.curves().filter_map(|term| Some(self.vocabulary.inputs[term.input()?].name()));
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

fn is_layer(node: &NodeOutline, parent: Option<usize>, faults: &mut Diagnostics) -> bool {
    let read = |value: &Value| match value.flag()? {
        true if parent.is_some() => Err(value
            .error(format!("the layer {:?} is inside another node", node.id))
            .with_help("move it to the top of the brain that the bot is given, or remove `layer`")),
        flag => Ok(flag),
    };
    node.fields.read("layer", read, faults).unwrap_or(false)
}

fn number_or_default(fields: &Fields, field: NumberField, faults: &mut Diagnostics) -> f32 {
    fields.read(field.name, |value| field.parse(value), faults).unwrap_or(field.initial)
}

fn seconds_or_default(fields: &Fields, field: NumberField, faults: &mut Diagnostics) -> Duration {
    fields.read(field.name, Value::seconds, faults).unwrap_or(Duration::from_secs_f32(field.initial))
}
