//! Finds the paths in a macro call, whose body `syn` leaves as tokens.

use syn::{buffer::Cursor, parse::ParseStream};

/// Every name or `a::b::c` sequence in the macro's body, as its segments.
pub fn paths_in_macro(call: &syn::Macro) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let scan_body = |body: ParseStream| body.step(|cursor| Ok(((), scan(*cursor, &mut paths))));
    call.parse_body_with(scan_body).expect("the scan accepts any tokens");
    paths
}

/// Adds the paths from `cursor` to the end of its group, and returns that end.
fn scan<'a>(mut cursor: Cursor<'a>, paths: &mut Vec<Vec<String>>) -> Cursor<'a> {
    loop {
        if let Some((inside, _, _, rest)) = cursor.any_group() {
            scan(inside, paths);
            cursor = rest;
        } else if let Some((name, rest)) = cursor.ident() {
            let mut path = vec![name.to_string()];
            cursor = rest;
            while let Some((segment, rest)) = next_segment(cursor) {
                path.push(segment);
                cursor = rest;
            }
            paths.push(path);
        } else if let Some((_, rest)) = cursor.token_tree() {
            cursor = rest;
        } else {
            return cursor;
        }
    }
}

/// Reads `::name`.
fn next_segment(cursor: Cursor<'_>) -> Option<(String, Cursor<'_>)> {
    let rest = skip_colon(skip_colon(cursor)?)?;
    let (name, rest) = rest.ident()?;
    Some((name.to_string(), rest))
}

fn skip_colon(cursor: Cursor<'_>) -> Option<Cursor<'_>> {
    let (punctuation, rest) = cursor.punct()?;
    (punctuation.as_char() == ':').then_some(rest)
}
