//! Parsing XML as leniently as tinyxml2 does, which is BehaviorTree.CPP's parser.
//!
//! Files in use have blank lines before the declaration, `--` in comments, and `<` and `&&` in scripts.

use std::{mem, ops::Range};

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};

use crate::file::{Diagnostic, MAX_NESTING, Place, Source};

/// Converting recurses for each level, so deeper files are refused.
const MAX_XML_DEPTH: usize = 4 * MAX_NESTING;
const MAX_ATTRIBUTES: usize = 1000;

pub(super) struct Element {
    pub tag: String,
    pub attributes: Vec<Attribute>,
    pub children: Vec<Element>,
    /// The comments between it and the element before it.
    pub comments: Vec<String>,
    /// Its opening tag.
    pub place: Place,
}

pub(super) struct Attribute {
    pub name: String,
    pub value: String,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|attribute| attribute.name == name)
            .map(|attribute| attribute.value.as_str())
    }

    pub fn children_with_tag(&self, tag: &str) -> impl Iterator<Item = &Element> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    /// This element and all those inside it, in file order.
    pub fn descendants(&self) -> impl Iterator<Item = &Element> {
        let mut waiting = vec![self];
        std::iter::from_fn(move || {
            let element = waiting.pop()?;
            waiting.extend(element.children.iter().rev());
            Some(element)
        })
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        self.place.error(message)
    }
}

/// The elements at the top level of a file, of which there is usually one.
pub(super) fn parse(source: &Source) -> Result<Vec<Element>, Diagnostic> {
    let mut reader = Reader::from_str(source.text());
    reader.config_mut().allow_dangling_amp = true;

    let mut top_level = Vec::new();
    let mut open: Vec<Element> = Vec::new();
    let mut comments = Vec::new();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = start..reader.buffer_position() as usize;
        let closed = match event.map_err(|cause| syntax_error(source, span.clone(), cause))? {
            Event::Start(tag) => {
                let element = read_element(source, &tag, span, mem::take(&mut comments))?;
                if open.len() == MAX_XML_DEPTH {
                    let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
                    return Err(element.error(message).with_help("make it flatter"));
                }
                open.push(element);
                None
            }
            Event::Empty(tag) => Some(read_element(source, &tag, span, mem::take(&mut comments))?),
            Event::End(_) => {
                comments.clear();
                open.pop()
            }
            Event::Comment(comment) => {
                comments.push(comment.into_inner().into_owned());
                None
            }
            // BehaviorTree.CPP would leave the entities unexpanded, which their author cannot have meant.
            Event::DocType(text) if text.contains("<!ENTITY") => {
                let error = source.error(span, "a DOCTYPE with entities is not supported");
                return Err(error.with_help("remove it, and write the entities out"));
            }
            Event::Eof => break,
            _ => None,
        };
        open.last_mut().map_or(&mut top_level, |parent| &mut parent.children).extend(closed);
    }
    match open.pop() {
        Some(element) => {
            Err(syntax_error(source, element.place.span, format!("<{}> never ends", element.tag)))
        }
        None => Ok(top_level),
    }
}

fn read_element(
    source: &Source,
    tag: &BytesStart,
    span: Range<usize>,
    comments: Vec<String>,
) -> Result<Element, Diagnostic> {
    let mut attributes = Vec::new();
    for attribute in tag.attributes() {
        let attribute = attribute.map_err(|cause| syntax_error(source, span.clone(), cause))?;
        if attributes.len() == MAX_ATTRIBUTES {
            let message = format!("this element has more than the limit of {MAX_ATTRIBUTES} attributes");
            return Err(source.error(span, message).with_help("remove some"));
        }
        attributes.push(Attribute { name: attribute.key.0.to_owned(), value: unescaped(&attribute.value) });
    }
    let place = source.place(span);
    Ok(Element { tag: tag.name().0.to_owned(), attributes, children: Vec::new(), comments, place })
}

/// Replaces `&lt;` and the like. An `&` that starts no such entity stays as it is.
fn unescaped(value: &str) -> String {
    let mut pieces = value.split('&');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let written = format!("&{piece}");
        text += unescape(&written).as_deref().unwrap_or(&written);
    }
    text
}

fn syntax_error(source: &Source, span: Range<usize>, cause: impl std::fmt::Display) -> Diagnostic {
    source
        .error(span, format!("this is not valid XML: {cause}"))
        .with_help("look for an unclosed tag or quote")
}
