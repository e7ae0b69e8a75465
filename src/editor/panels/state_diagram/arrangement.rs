//! Where states and arrows go. Each scope is a row, in file order, inside the box of its node.
//! Arrows to the right run above the row and arrows to the left below it, the shortest nearest.

use bevy_egui::egui::{Pos2, Rect, Vec2, pos2, vec2};

use crate::brain::{Brain, Node, Pick, Scope};

pub const TITLE_HEIGHT: f32 = 22.0;
const GAP: f32 = 10.0;
const PADDING: f32 = 7.0;
/// The distance between the tracks that arrows run on.
const TRACK_SPACING: f32 = 7.0;
/// The extra distance from a row to its first track.
const CLEARANCE: f32 = 5.0;
/// More arrows than this in one scope would be slow to lay out, and could not be read.
const MAX_ARROWS: usize = 200;

type TextWidth<'a> = &'a dyn Fn(&Node) -> f32;

#[derive(Default)]
pub struct Arrangement {
    pub size: Vec2,
    /// Each box comes before those inside it.
    pub boxes: Vec<StateBox>,
    pub arrows: Vec<Arrow>,
}

pub struct StateBox {
    pub node: usize,
    pub area: Rect,
}

pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub corners: [Pos2; 4],
}

/// An arrow between two columns of a row, on a track counted from 1.
#[derive(Clone, Copy, PartialEq)]
struct Link {
    from: usize,
    to: usize,
    track: usize,
}

impl Link {
    fn is_above(self) -> bool {
        self.to > self.from
    }
}

impl Arrangement {
    /// Only the scopes that are open show what is inside them. `top` is the scope at the top of a layer.
    pub fn of(brain: &Brain, top: &Scope, text_width: TextWidth, is_open: &dyn Fn(&Node) -> bool) -> Self {
        Self::of_scope(brain, top, text_width, is_open)
    }

    fn of_scope(
        brain: &Brain,
        scope: &Scope,
        text_width: TextWidth,
        is_open: &dyn Fn(&Node) -> bool,
    ) -> Self {
        let links = links_of(brain, scope);
        let margin = |is_above: bool| {
            let tracks = links.iter().filter(|link| link.is_above() == is_above).map(|link| link.track).max();
            tracks.map_or(0.0, |tracks| CLEARANCE + TRACK_SPACING * (tracks as f32 + 1.0))
        };
        let inside_of = |node: &Node| match brain.child_scope(node) {
            Some(inner) if is_open(node) => Self::of_scope(brain, inner, text_width, is_open),
            _ => Self::default(),
        };
        let insides: Vec<Self> = brain.nodes_in(scope).map(inside_of).collect();
        let height = |inside: &Self| {
            TITLE_HEIGHT + inside.size.y + if inside.boxes.is_empty() { 0.0 } else { PADDING / 2.0 }
        };
        let top = margin(true);
        let tallest = insides.iter().map(height).fold(0.0, f32::max);

        let mut arrangement = Self::default();
        let mut row = Vec::new();
        let mut left = 0.0;
        for (node, inside) in brain.nodes_in(scope).zip(insides) {
            let size = vec2(text_width(node).max(inside.size.x) + 2.0 * PADDING, height(&inside)).ceil();
            let area = Rect::from_min_size(pos2(left, top + (tallest - size.y) / 2.0).round(), size);
            let shift = vec2(area.center().x - inside.size.x / 2.0, area.top() + TITLE_HEIGHT).round();
            arrangement.boxes.push(StateBox { node: node.index, area });
            arrangement.add_shifted(inside, shift);
            row.push(area);
            left = area.right() + GAP;
        }
        for &link in &links {
            let distance = CLEARANCE + TRACK_SPACING * link.track as f32;
            let y = if link.is_above() { top - distance } else { top + tallest + distance };
            let [start, end] = [link.from, link.to].map(|column| port(&links, link, column, row[column]));
            let corners = [start, pos2(start.x, y), pos2(end.x, y), end];
            arrangement.arrows.push(Arrow {
                from: scope.nodes[link.from],
                to: scope.nodes[link.to],
                corners,
            });
        }
        Self { size: vec2(left - GAP, top + tallest + margin(false)), ..arrangement }
    }

    fn add_shifted(&mut self, other: Self, shift: Vec2) {
        for state in other.boxes {
            self.boxes.push(StateBox { area: state.area.translate(shift), ..state });
        }
        for arrow in other.arrows {
            self.arrows.push(Arrow { corners: arrow.corners.map(|corner| corner + shift), ..arrow });
        }
    }
}

/// One link for each pair of states with a transition, on the lowest track that is above all shorter links there.
fn links_of(brain: &Brain, scope: &Scope) -> Vec<Link> {
    let states = brain.nodes_in(scope).enumerate().filter(|_| scope.pick == Pick::Machine);
    let ends = states.flat_map(|(from, state)| {
        state.next.iter().filter_map(move |next| Some((from, scope.nodes.binary_search(&next.to).ok()?)))
    });
    let mut ends: Vec<(usize, usize)> = ends.filter(|(from, to)| from != to).take(MAX_ARROWS).collect();
    ends.sort_unstable_by_key(|(from, to)| (from.abs_diff(*to), *from, *to));
    ends.dedup();
    let mut links: Vec<Link> = Vec::new();
    for (from, to) in ends {
        let overlaps = |other: &&Link| {
            other.is_above() == (to > from)
                && other.from.min(other.to) < from.max(to)
                && from.min(to) < other.from.max(other.to)
        };
        let track = links.iter().filter(overlaps).map(|other| other.track).max().unwrap_or(0) + 1;
        links.push(Link { from, to, track });
    }
    links
}

/// Where a link meets a box. Those that share an edge are spread along it, the outermost track in the middle.
fn port(links: &[Link], link: Link, column: usize, area: Rect) -> Pos2 {
    let order = |link: &Link| {
        let goes_right = link.from.max(link.to) > column;
        (goes_right, if goes_right { usize::MAX - link.track } else { link.track })
    };
    let sharing = links
        .iter()
        .filter(|other| other.is_above() == link.is_above() && [other.from, other.to].contains(&column));
    let rank = sharing.clone().filter(|other| order(other) < order(&link)).count();
    let fraction = (rank + 1) as f32 / (sharing.count() + 1) as f32;
    let y = if link.is_above() { area.top() } else { area.bottom() };
    pos2((area.left() + area.width() * fraction).round(), y)
}
