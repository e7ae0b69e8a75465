//! What all of Ganas's pages share. A page has no script and fetches nothing.

pub(crate) mod line_plot;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub(super) const INK: &str = "#1d2129";
pub(super) const FAINT: &str = "#545c6b";
pub(super) const ACCENT: &str = "#0072b2";
pub(super) const PLOT_BACKGROUND: &str = "#f6f7f9";

pub(crate) fn document(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                title { (title) }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { (title) }
                (body)
            }
        }
    };
    page.into_string()
}

/// An SVG drawing under a caption.
pub(super) fn figure(caption: &str, [width, height]: [usize; 2], drawing: &Markup) -> Markup {
    html! {
        figure {
            figcaption { (caption) }
            svg role="img" aria-label=(caption) viewBox={ "0 0 " (width) " " (height) } { (drawing) }
        }
    }
}

/// A coordinate with one decimal, which keeps a page small.
pub(super) fn rounded(coordinate: f64) -> String {
    format!("{coordinate:.1}")
}
