//! Ways of making an objective small.

use super::{
    objective::{Numbers, Objective},
    part::Role,
};

/// A key is tried at this many places across the input's range.
const STOPS: u8 = 40;

fn flat(numbers: &Numbers) -> impl Iterator<Item = f64> {
    numbers.iter().flatten().map(|number| f64::from(*number))
}

impl Objective<'_> {
    /// `change` gives each free number's movement.
    fn moved(&self, from: &Numbers, change: impl Fn(usize, usize) -> f64) -> Numbers {
        let mut moved = from.clone();
        for (position, own) in moved.iter_mut().enumerate().filter(|(position, _)| self.is_free[*position]) {
            own.iter_mut().enumerate().for_each(|(number, value)| *value += change(position, number) as f32);
            self.model.knobs.parts[position].repair(own);
        }
        moved
    }

    /// Projected gradient descent with Nesterov's momentum, which is dropped whenever it leads uphill.
    pub fn descend(&self, start: Numbers, rounds: usize) -> Numbers {
        let mut least = self.value(&start);
        let mut best = start.clone();
        let mut ahead = start;
        let mut stride = 1e-3;
        let mut run = 0.0;
        let mut idle = 0;
        for _ in 0..rounds {
            let (here, slopes) = self.gradient(&ahead);
            let mut tries = (0..25).map(|_| {
                let next = self.moved(&ahead, |part, number| -stride * slopes[part][number]);
                let steps = flat(&next).zip(flat(&ahead)).map(|(a, b)| a - b).zip(slopes.iter().flatten());
                let promised: f64 =
                    steps.map(|(step, slope)| step * slope + step * step / (2.0 * stride)).sum();
                let value = self.value(&next);
                let is_kept = value <= here + promised;
                stride *= if is_kept { 1.2 } else { 0.4 };
                is_kept.then_some((value, next))
            });
            match tries.find_map(|kept| kept).filter(|(value, _)| *value < least) {
                Some((value, next)) => {
                    idle = if least - value < 1e-6 * least.abs() { idle + 1 } else { 0 };
                    run += 1.0;
                    ahead = self.moved(&next, |part, number| {
                        run / (run + 3.0) * f64::from(next[part][number] - best[part][number])
                    });
                    least = value;
                    best = next;
                }
                None if run == 0.0 => break,
                None => (ahead, run) = (best.clone(), 0.0),
            }
            if idle > 10 {
                break;
            }
        }
        best
    }

    /// Slides the one key or step that helps most. Slopes cannot show this where a curve is level or jumps.
    pub fn slide_a_key(&self, from: &Numbers) -> Option<Numbers> {
        let parts = self.model.knobs.parts.iter().enumerate().filter(|(position, _)| self.is_free[*position]);
        let keys = parts.flat_map(|(position, part)| {
            let movable = part
                .roles
                .iter()
                .enumerate()
                .filter(|(_, role)| **role == Role::Position)
                .take(usize::from(STOPS));
            movable.map(move |(number, _)| (position, part, number))
        });
        let slid = keys.flat_map(|(position, part, number)| {
            (0..=STOPS).map(move |stop| {
                let mut numbers = from.clone();
                let x = f32::from(stop) / f32::from(STOPS);
                // Keys in its way are pushed along. Repairing does that for those after it.
                for earlier in (0..=number).rev().take_while(|earlier| part.roles[*earlier] == Role::Position)
                {
                    let own = &mut numbers[position][earlier];
                    *own = if earlier == number {
                        x
                    } else {
                        own.min((x - 0.01 * (number - earlier) as f32).max(0.0))
                    };
                }
                part.repair(&mut numbers[position]);
                (self.value(&numbers), numbers)
            })
        });
        slid.min_by(|a, b| a.0.total_cmp(&b.0))
            .filter(|(value, _)| *value < self.value(from))
            .map(|(_, numbers)| numbers)
    }
}
