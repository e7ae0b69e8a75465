//! Where a bot wants to go. Actions write it; the game's own movement reads it.

use bevy::prelude::*;

/// The link between actions and movement.
///
/// An action says where to go. A system in [`GanasSystems::Move`](crate::plugin::GanasSystems::Move), the
/// grid's or your own, reads [`destination`](Self::destination) and [`speed`](Self::speed), moves
/// the entity's `Transform`, and calls [`give_up`](Self::give_up) if there is no way.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Mover {
    usual_speed: f32,
    /// The speed that the running action has asked for.
    speed: Option<f32>,
    destination: Option<Vec3>,
    has_given_up: bool,
}

/// A mover's progress toward a place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Approach {
    /// It is on the way.
    Moving,
    /// It is near enough.
    Arrived,
    /// The game's movement found no way there.
    Unreachable,
}

impl Mover {
    /// A mover that goes at this speed, in metres a second, unless an action asks for another.
    pub fn new(speed: f32) -> Self {
        Self { usual_speed: speed, speed: None, destination: None, has_given_up: false }
    }

    /// Heads from `from` to within a distance of `to`. An action calls this in every tick.
    pub fn approach(&mut self, from: Vec3, to: Vec3, within: f32, speed: Option<f32>) -> Approach {
        if from.distance(to) <= within {
            self.stop();
            return Approach::Arrived;
        }
        if self.has_given_up || !to.is_finite() {
            self.stop();
            return Approach::Unreachable;
        }
        self.destination = Some(to);
        self.speed = speed;
        Approach::Moving
    }

    /// Drops the destination.
    pub fn stop(&mut self) {
        *self = Self::new(self.usual_speed);
    }

    /// Where it wants to be.
    pub fn destination(&self) -> Option<Vec3> {
        self.destination
    }

    /// How fast it wants to go, in metres a second.
    pub fn speed(&self) -> f32 {
        self.speed.unwrap_or(self.usual_speed).max(0.0)
    }

    /// Tells the running action that its destination cannot be reached.
    pub fn give_up(&mut self) {
        if self.destination.take().is_some() {
            self.has_given_up = true;
        }
    }

    /// An observer that halts a bot when the action `A` stops. Add it for each action of yours that
    /// moves: `app.add_observer(Mover::stop_after::<Fetch>)`.
    pub fn stop_after<A: Component>(stop: On<Remove, A>, mut movers: Query<&mut Mover>) {
        if let Ok(mut mover) = movers.get_mut(stop.entity) {
            mover.stop();
        }
    }
}

impl Default for Mover {
    /// A brisk walk: 2 m/s.
    fn default() -> Self {
        Self::new(2.0)
    }
}
