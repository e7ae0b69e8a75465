//! A parameter that is written as `Fact("name")`, and so is read from the blackboard as its action starts.

use bevy::prelude::*;

use crate::plugin::{
    blackboard::{Fact, find_fact},
    target::world_position,
};

/// Puts a fact, or the lack of one, into a field. Returns whether the field could take it.
type Assign = fn(&mut dyn PartialReflect, &FoundFact) -> bool;

#[derive(Debug)]
pub(super) struct FactParameter {
    /// The field's position in the action's struct.
    pub position: usize,
    name: String,
    assign: Assign,
}

struct FoundFact<'a> {
    world: &'a World,
    name: &'a str,
    fact: Option<Fact>,
}

/// A type that a fact can be passed as.
trait FromFact: Sized + 'static {
    fn from_fact(found: &FoundFact) -> Option<Self>;
}

macro_rules! numbers_from_facts {
    ($($number:ty),*) => {$(
        impl FromFact for $number {
            fn from_fact(found: &FoundFact) -> Option<Self> {
                found.fact?.as_number().filter(|number| number.is_finite()).map(|number| number as Self)
            }
        }
    )*};
}
numbers_from_facts!(f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl FromFact for bool {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        Some(found.fact?.as_number()? != 0.0)
    }
}

impl FromFact for Vec3 {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        match found.fact? {
            Fact::Point(at) => Some(at),
            Fact::Entity(entity) => world_position(found.world, entity),
            Fact::Number(_) => None,
        }
    }
}

impl FromFact for Entity {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        if let Fact::Entity(entity) = found.fact? { Some(entity) } else { None }
    }
}

impl FromFact for Fact {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        found.fact
    }
}

/// A fact is never text. Text gets the fact's name, which the action can then look up or write to.
impl FromFact for String {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        Some(found.name.to_owned())
    }
}

impl<T: FromFact> FromFact for Option<T> {
    fn from_fact(found: &FoundFact) -> Option<Self> {
        Some(T::from_fact(found))
    }
}

fn assign<T: FromFact>(field: &mut dyn PartialReflect, found: &FoundFact) -> bool {
    let assigned = field.try_downcast_mut::<T>().zip(T::from_fact(found));
    assigned.map(|(field, value)| *field = value).is_some()
}

/// The way to assign to a field, if it is a `T` or an `Option<T>`.
fn assignment_for<T: FromFact>(field: &dyn PartialReflect) -> Option<Assign> {
    if field.try_downcast_ref::<T>().is_some() {
        return Some(assign::<T>);
    }
    field.try_downcast_ref::<Option<T>>().map(|_| assign::<Option<T>> as Assign)
}

impl FactParameter {
    /// Gives `None` if no fact can be of the field's type.
    pub fn new(position: usize, name: &str, field: &dyn PartialReflect) -> Option<Self> {
        macro_rules! first_fitting {
            ($($kind:ty),*) => { None$(.or_else(|| assignment_for::<$kind>(field)))* };
        }
        let assign = first_fitting!(
            f32, f64, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize, bool, Vec3, Entity, Fact, String
        )?;
        Some(Self { position, name: name.to_owned(), assign })
    }

    /// Returns whether the bot has a fact that the field can take.
    pub fn assign(&self, field: &mut dyn PartialReflect, world: &World, bot: Entity) -> bool {
        (self.assign)(field, &FoundFact { world, name: &self.name, fact: find_fact(world, bot, &self.name) })
    }
}
