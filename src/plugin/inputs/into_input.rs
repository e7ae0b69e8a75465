//! Turning closures and systems into inputs.

use bevy::{
    ecs::{query::QueryData, system::ReadOnlySystemParam},
    prelude::*,
};

use super::{ReadColumn, Reader, Subject, Subjects, is_cheaper_by_table, system::SharedParameters};
use crate::plugin::{
    bot::Bot,
    target::{Target, WorldPositions},
};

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

/// A closure or a system that can be an input; see [`add_input`](crate::plugin::GanasApp::add_input).
#[diagnostic::on_unimplemented(
    message = "this cannot be an input",
    note = "write a closure over components, with their types: `|health: &Health| health.0`",
    note = "or a system that only reads: `fn(In(bot): In<Entity>, query: Query<&Transform>) -> f32`"
)]
pub trait IntoInput<Marker>: Send + Sync + 'static {
    #[doc(hidden)]
    fn into_reader(self, world: &mut World) -> Reader;
}

/// An input that is a closure over components.
struct ComponentInput<F, D: QueryData> {
    closure: F,
    /// Looks up one entity at a time.
    any_entity: QueryState<D>,
    /// Reads whole tables of bots.
    bot_tables: QueryState<(Entity, D), With<Bot>>,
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
                let any_entity = world.query::<($(&'static $component,)+)>();
                let source = ComponentInput { closure: self, any_entity, bot_tables: world.query_filtered() };
                Reader { source: Box::new(source), needs_candidate: false, runs_for_each_value: false, refusal: None }
            }
        }

        impl<F, V, $($component),+> ReadColumn for ComponentInput<F, ($(&'static $component,)+)>
        where
            F: Fn($(&$component),+) -> V + Send + Sync,
            V: InputValue,
            $($component: Component),+
        {
            fn update_archetypes(&mut self, world: &World) {
                self.any_entity.update_archetypes(world);
                self.bot_tables.update_archetypes(world);
            }

            fn read(&self, world: &World, subjects: Subjects, column: &mut [f32]) {
                let tables = self.bot_tables.query_manual(world).contiguous_iter_inner().ok();
                let tables = tables.filter(|tables| {
                    is_cheaper_by_table(subjects, tables.size_hint().1.unwrap_or(0))
                });
                let Some(tables) = tables else {
                    let query = self.any_entity.query_manual(world);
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
    argument: impl Fn(Subject) -> Option<<F::In as SystemInput>::Inner<'static>> + Send + 'static,
) -> Reader
where
    F: SystemParamFunction<M, Param: ReadOnlySystemParam + 'static, Out: InputValue, In: 'static>,
{
    let mut parameters = SharedParameters::<F::Param>::new(world);
    let refusal = parameters.refusal();
    let reader = Reader::new(move |world, subjects, column| {
        let clock = world.resource();
        for (subject, value) in subjects.iter().zip(column) {
            let call = argument(subject).zip(parameters.get(world, clock));
            *value = call.map(|(argument, parameters)| system.run(argument, parameters)).into_number();
        }
    });
    Reader { refusal, runs_for_each_value: true, ..reader }
}

impl<F, M> IntoInput<((), M)> for F
where
    F: SystemParamFunction<M, In = (), Param: ReadOnlySystemParam + 'static, Out: InputValue>,
{
    fn into_reader(self, world: &mut World) -> Reader {
        let Reader { source, refusal, .. } = system_reader(self, world, |_| Some(()));
        let reader = Reader::new(move |world, subjects, column| {
            // The value is the same for every bot, so the system runs once.
            let mut value = [f32::NAN];
            source.read(world, subjects, &mut value);
            column.fill(value[0]);
        });
        Reader { refusal, ..reader }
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

/// What is registered for [`target_distance`](crate::plugin::target_distance), whose own parameters cannot reach an
/// entity's parents. It finds each bot once, however many candidates that has.
pub(crate) fn target_distance_reader(world: &mut World) -> Reader {
    let mut parameters = SharedParameters::<WorldPositions<'static, 'static>>::new(world);
    let reader = Reader::new(move |world, subjects, column| {
        let Some(positions) = parameters.get(world, world.resource()) else { return };
        let mut first = 0;
        for bots in subjects.bots.chunk_by(|a, b| a == b) {
            let rows = first..first + bots.len();
            first = rows.end;
            let Some((from, candidates)) = positions.of(bots[0]).zip(subjects.candidates.get(rows.clone()))
            else {
                continue;
            };
            for (candidate, value) in candidates.iter().zip(&mut column[rows]) {
                *value = match candidate {
                    Target::Point { at, .. } => from.distance(*at),
                    Target::Entity(entity) => positions.of(*entity).map_or(f32::NAN, |to| from.distance(to)),
                };
            }
        }
    });
    Reader { needs_candidate: true, ..reader }
}
