//! Reading an XML file and those that it includes.

use std::io;

use roxmltree::{Document, Node as Element};

use crate::file::{Diagnostic, MAX_NESTING, Source, resolve};

/// The parser recurses for each level, so deeper files are refused before it runs.
const MAX_XML_DEPTH: usize = 4 * MAX_NESTING;
const MAX_FILES: usize = 1000;

/// An error that points at an element's opening tag.
pub(super) fn error_at(source: &Source, element: Element, message: impl Into<String>) -> Diagnostic {
    let start = element.range().start;
    source.error(start..start + 1 + element.tag_name().name().len(), message)
}

/// The elements directly in an element, without its text and comments.
pub(super) fn children<'a>(element: Element<'a, 'a>) -> Vec<Element<'a, 'a>> {
    element.children().filter(Element::is_element).collect()
}

/// The file at `path`, and then all that it includes, each once.
pub(super) fn read_with_includes(
    path: &str,
    read: &mut impl FnMut(&str) -> io::Result<Vec<u8>>,
) -> Result<Vec<Source>, Diagnostic> {
    let bytes = read(path)
        .map_err(|cause| Diagnostic::error(path, unreadable(path, &cause)).with_help("check the path"))?;
    let mut sources = vec![Source::decode(path, &bytes)?];
    let mut next = 0;
    while let Some(source) = sources.get(next).cloned() {
        let document = parse(&source)?;
        for include in document.root_element().children().filter(|element| element.has_tag_name("include")) {
            let error = |message: &str, help: &str| error_at(&source, include, message).with_help(help);
            let (Some(reference), None) = (include.attribute("path"), include.attribute("ros_pkg")) else {
                let message = "an include needs a `path`, and cannot have `ros_pkg`";
                return Err(error(message, "give the path from this file"));
            };
            if sources.len() > MAX_FILES {
                return Err(error(
                    &format!("more than {MAX_FILES} files are included"),
                    "merge some of them",
                ));
            }

            let path = resolve(source.path(), reference);
            if sources.iter().all(|known| known.path() != path) {
                let help = "a path is relative to the file that holds it";
                let bytes = read(&path).map_err(|cause| error(&unreadable(&path, &cause), help))?;
                sources.push(Source::decode(&path, &bytes)?);
            }
        }
        next += 1;
    }
    Ok(sources)
}

fn unreadable(path: &str, cause: &io::Error) -> String {
    if cause.kind() == io::ErrorKind::NotFound {
        format!("cannot find the file {path}")
    } else {
        format!("cannot read {path}: {cause}")
    }
}

/// Parses a file, and checks that it is BehaviorTree.CPP's, in a version that we read.
pub(super) fn parse(source: &Source) -> Result<Document<'_>, Diagnostic> {
    if let Some(start) = first_tag_too_deep(source.text()) {
        let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
        return Err(source.error(start..start, message).with_help("make it flatter"));
    }
    let document = Document::parse(source.text()).map_err(|error| syntax_error(source, &error))?;

    let root = document.root_element();
    if root.tag_name().name() != "root" {
        let error = error_at(source, root, "this is not a BehaviorTree.CPP file");
        return Err(error.with_help("one starts with <root>"));
    }
    if let Some(version) = root.attribute("BTCPP_format")
        && !["3", "4"].contains(&version)
    {
        let error = error_at(source, root, format!("this file has the format {version}"));
        return Err(error.with_help("Ganas reads 3 and 4"));
    }
    Ok(document)
}

fn syntax_error(source: &Source, error: &roxmltree::Error) -> Diagnostic {
    if *error == roxmltree::Error::DtdDetected {
        let start = source.text().find("<!DOCTYPE").unwrap_or(0);
        let error = source.error(start..start, "a DOCTYPE and its entities are not supported");
        return error.with_help("remove it, and write the entities out");
    }
    let line = error.pos().row as usize;
    let error = source.error_at_line(line, format!("this is not valid XML: {error}"));
    error.with_help("look for an unclosed tag or quote")
}

/// The byte at which the first tag that nests too deep starts, if there is one.
fn first_tag_too_deep(text: &str) -> Option<usize> {
    // Comments, character data and processing instructions may hold a `<` that opens no tag.
    const VERBATIM: [(&str, &str); 3] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")];

    let mut position = 0;
    let mut depth = 0usize;
    loop {
        let start = position + text[position..].find('<')?;
        let rest = &text[start..];
        if let Some((_, close)) = VERBATIM.into_iter().find(|(open, _)| rest.starts_with(open)) {
            position = start + rest.find(close)?;
            continue;
        }

        let tag = &rest[..tag_length(rest)?];
        if tag.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !tag.ends_with('/') {
            depth += 1;
        }
        if depth > MAX_XML_DEPTH {
            return Some(start);
        }
        position = start + tag.len();
    }
}

/// The number of bytes before the first `>` that is not in quotes.
fn tag_length(text: &str) -> Option<usize> {
    let mut open_quote = None;
    for (index, character) in text.char_indices() {
        match (open_quote, character) {
            (None, '>') => return Some(index),
            (None, '"' | '\'') => open_quote = Some(character),
            (Some(quote), _) if quote == character => open_quote = None,
            _ => {}
        }
    }
    None
}
