//! Turning closures and systems into inputs.

pub(super) mod gather;
pub(super) mod pins;

use std::{
    collections::BTreeMap,
    ops::Range,
    sync::{Mutex, PoisonError},
};

use bevy::{
    ecs::system::{ReadOnlySystemParam, SystemState},
    prelude::*,
};

use super::{bot::Bot, lend, target::Target};

/// What an input may give: a number, a `bool` (1 or 0), or an `Option` of one (NaN for `None`).
#[diagnostic::on_unimplemented(
    message = "an input must give a number, a bool, or an Option of one, not `{Self}`"
)]
pub trait InputValue {
    /// The number that curves and conditions see.
    fn into_number(self) -> f32;
}

macro_rules! input_values {
    ($($number:ty),*) => {$(
        impl InputValue for $number {
            fn into_number(self) -> f32 {
                self as f32
            }
        }
    )*};
}
input_values!(f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl InputValue for bool {
    fn into_number(self) -> f32 {
        self.into()
    }
}

impl<V: InputValue> InputValue for Option<V> {
    fn into_number(self) -> f32 {
        self.map_or(f32::NAN, V::into_number)
    }
}

/// Whom one value of an input is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Subject {
    pub bot: Entity,
    pub candidate: Option<Target>,
}

impl Subject {
    /// The candidate if there is one, and otherwise the bot.
    pub fn entity(self) -> Option<Entity> {
        self.candidate.map_or(Some(self.bot), Target::entity)
    }
}

/// Whom a column is about.
#[derive(Clone, Copy, Default)]
pub(crate) struct Subjects<'a> {
    pub bots: &'a [Entity],
    /// One for each of `bots`, or none.
    pub candidates: &'a [Target],
    /// Each bot's row in its table, and which tables those are; or neither.
    pub rows: &'a [u32],
    pub spans: &'a [Span],
}

/// Some bots that are stored in one table, in rising rows.
pub(crate) struct Span {
    /// The first entity of that table.
    pub table: Entity,
    pub bots: Range<usize>,
}

impl Subjects<'_> {
    pub fn iter(&self) -> impl Iterator<Item = Subject> {
        self.bots
            .iter()
            .enumerate()
            .map(|(row, &bot)| Subject { bot, candidate: self.candidates.get(row).copied() })
    }
}

/// Fills a column. Public only so that [`IntoInput`] can name it; nothing outside can make one.
pub struct Reader {
    pub(crate) source: Box<dyn Read>,
    pub(crate) needs_candidate: bool,
}

pub(crate) trait Read: Send + Sync {
    /// Learns of the archetypes that are new since the last call.
    fn catch_up(&mut self, _world: &World) {}

    /// The column comes filled with NaN.
    fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]);
}

/// A system has state, so threads take turns at it.
impl<F: FnMut(&World, Subjects, &mut [f32]) + Send> Read for Mutex<F> {
    fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]) {
        self.lock().unwrap_or_else(PoisonError::into_inner)(world, subjects, column);
    }
}

impl Reader {
    fn new(read: impl FnMut(&World, Subjects, &mut [f32]) + Send + 'static) -> Self {
        Self { source: Box::new(Mutex::new(read)), needs_candidate: false }
    }
}

/// Appends a bot's candidates.
pub(crate) type Finder = Mutex<Box<dyn FnMut(&World, Entity, &mut Vec<Target>) + Send>>;

/// The game's inputs and sets of targets.
#[derive(Resource, Default)]
pub(crate) struct Readers {
    pub inputs: Registry<Reader>,
    pub sets: Registry<Finder>,
}

impl Readers {
    pub fn find(&self, set: usize, world: &World, bot: Entity, found: &mut Vec<Target>) {
        self.sets.items[set].lock().unwrap_or_else(PoisonError::into_inner)(world, bot, found);
    }
}

pub(crate) fn with_readers<T>(world: &mut World, borrower: impl FnOnce(&World, &Readers) -> T) -> T {
    lend(world, |world, readers: &mut Readers| {
        readers.inputs.items.iter_mut().for_each(|reader| reader.source.catch_up(world));
        borrower(world, readers)
    })
}

/// Things by name, at positions that never change.
pub(crate) struct Registry<T> {
    pub items: Vec<T>,
    positions: BTreeMap<String, usize>,
}

impl<T> Default for Registry<T> {
    fn default() -> Self {
        Self { items: Vec::new(), positions: BTreeMap::new() }
    }
}

impl<T> Registry<T> {
    /// A later item of the same name takes the name over.
    pub fn add(&mut self, name: &str, item: T) {
        self.positions.insert(name.to_owned(), self.items.len());
        self.items.push(item);
    }

    pub fn position(&self, name: &str) -> Option<usize> {
        self.positions.get(name).copied()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.positions.keys().map(String::as_str)
    }
}

/// A closure or a system that can be an input; see [`add_input`](super::GanasApp::add_input).
#[diagnostic::on_unimplemented(
    message = "this cannot be an input",
    note = "write a closure over components, with their types: `|health: &Health| health.0`",
    note = "or a system that only reads: `fn(In(bot): In<Entity>, query: Query<&Transform>) -> f32`"
)]
pub trait IntoInput<Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn into_reader(self, world: &mut World) -> Reader;
}

/// A closure over components.
struct OfComponents<F, D: bevy::ecs::query::QueryData> {
    closure: F,
    of_anyone: QueryState<D>,
    of_bots: QueryState<(Entity, D), With<Bot>>,
}

macro_rules! component_inputs {
    ($($component:ident $value:ident),+) => {
        impl<F, V, $($component),+> IntoInput<fn($(&$component),+) -> V> for F
        where
            F: Fn($(&$component),+) -> V + Send + Sync + 'static,
            V: InputValue,
            $($component: Component),+
        {
            fn into_reader(self, world: &mut World) -> Reader {
                let of_anyone = world.query::<($(&'static $component,)+)>();
                let source = OfComponents { closure: self, of_anyone, of_bots: world.query_filtered() };
                Reader { source: Box::new(source), needs_candidate: false }
            }
        }

        impl<F, V, $($component),+> Read for OfComponents<F, ($(&'static $component,)+)>
        where
            F: Fn($(&$component),+) -> V + Send + Sync,
            V: InputValue,
            $($component: Component),+
        {
            fn catch_up(&mut self, world: &World) {
                self.of_anyone.update_archetypes(world);
                self.of_bots.update_archetypes(world);
            }

            fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]) {
                let tables = self.of_bots.query_manual(world).contiguous_iter_inner().ok();
                // Looking an entity up costs about what sixteen comparisons of tables do.
                let is_worth_it = |tables: Option<usize>| tables.unwrap_or(0) * (subjects.spans.len() + 16) < 16 * column.len();
                let Some(tables) = tables.filter(|tables| !subjects.spans.is_empty() && is_worth_it(tables.size_hint().1)) else {
                    let query = self.of_anyone.query_manual(world);
                    for (subject, value) in subjects.iter().zip(column) {
                        let components = subject.entity().and_then(|entity| query.get(entity).ok());
                        *value = components.map(|($($value,)+)| (self.closure)($($value),+)).into_number();
                    }
                    return;
                };
                for (entities, ($($value,)+)) in tables {
                    for span in subjects.spans.iter().filter(|span| span.table == entities[0]) {
let rows = &subjects.rows[span.bots.clone()];
let column = &mut column[span.bots.clone()];
                        for (row, value) in rows.iter().zip(column) {
                            *value = (self.closure)($(&$value[*row as usize]),+).into_number();
                        }
                    }
                }
            }
        }
    };
}
component_inputs!(A a);
component_inputs!(A a, B b);
component_inputs!(A a, B b, C c);

/// Runs a system once for each subject for which `argument` has something to pass.
fn system_reader<F, M>(
    mut system: F,
    world: &mut World,
    argument: fn(Subject) -> Option<<F::In as SystemInput>::Inner<'static>>,
) -> Reader
where
    F: SystemParamFunction<M, Param: ReadOnlySystemParam + 'static, Out: InputValue, In: 'static>,
{
    let mut state = SystemState::<F::Param>::new(world);
    Reader::new(move |world, subjects, column| {
        for (subject, value) in subjects.iter().zip(column) {
            let call = argument(subject).zip(state.get(world).ok());
            *value = call.map(|(argument, parameters)| system.run(argument, parameters)).into_number();
        }
    })
}

impl<F, M> IntoInput<((), M)> for F
where
    F: SystemParamFunction<M, In = (), Param: ReadOnlySystemParam + 'static, Out: InputValue>,
{
    fn into_reader(self, world: &mut World) -> Reader {
        let reader = system_reader(self, world, |_| Some(()));
        Reader::new(move |world, subjects, column| {
            // It is the same for every bot.
            let mut value = [f32::NAN];
            reader.source.read(world, subjects, &mut value);
            column.fill(value[0]);
        })
    }
}

impl<F, M> IntoInput<(Entity, M)> for F
where
    F: SystemParamFunction<M, In = In<Entity>, Param: ReadOnlySystemParam + 'static, Out: InputValue>,
{
    fn into_reader(self, world: &mut World) -> Reader {
        system_reader(self, world, Subject::entity)
    }
}

impl<F, M> IntoInput<(Target, M)> for F
where
    F: SystemParamFunction<
            M,
            In = In<(Entity, Target)>,
            Param: ReadOnlySystemParam + 'static,
            Out: InputValue,
        >,
{
    fn into_reader(self, world: &mut World) -> Reader {
        let reader = system_reader(self, world, |subject| Some((subject.bot, subject.candidate?)));
        Reader { needs_candidate: true, ..reader }
    }
}
