//! BehaviorTree.CPP's XML, versions 3 and 4, turned into `*.tree.ron` text.

mod convert;

use std::{collections::BTreeSet, io};

use roxmltree::{Document, Node as Element};

use crate::file::{Diagnostic, Diagnostics, MAX_NESTING, Source, normalise, resolve};

/// The parser recurses for each level, and a tree's own limit is far lower.
const MAX_XML_DEPTH: usize = 4 * MAX_NESTING;
const MAX_FILES: usize = 1000;

/// The trees of an XML file and of those that it includes.
#[derive(Debug)]
pub struct Import {
    path: String,
    trees: Vec<ImportedTree>,
    main: Option<String>,
    warnings: Diagnostics,
}

/// One `<BehaviorTree>`, as a file of ours.
#[derive(Debug)]
pub struct ImportedTree {
    id: String,
    file_name: String,
    text: String,
    /// The IDs of its subtrees.
    uses: BTreeSet<String>,
}

impl ImportedTree {
    /// Its `ID` in the XML.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The name by which the other trees of the import refer to it, in the same folder.
    pub fn file_name(&self) -> &str {
        &self.file_name
    }

    /// The content of that file.
    pub fn text(&self) -> &str {
        &self.text
    }
}

fn error_at(source: &Source, element: Element, message: impl Into<String>) -> Diagnostic {
    let start = element.range().start;
    source.error(start..start + 1 + element.tag_name().name().len(), message)
}

impl Import {
    /// Reads the XML at `path` through `read`. All that cannot be carried over is an error or a warning.
    pub fn from_xml(
        path: &str,
        mut read: impl FnMut(&str) -> io::Result<Vec<u8>>,
    ) -> Result<Self, Diagnostics> {
        let sources = gather(&normalise(path), &mut read)?;
        let documents: Vec<Document> = sources.iter().map(parse).collect::<Result<_, _>>()?;
        let mut faults = Diagnostics::default();
        let mut catalogue = convert::Catalogue::default();
        let mut definitions = Vec::new();
        for (source, document) in sources.iter().zip(&documents) {
            for element in document.root_element().children().filter(Element::is_element) {
                match element.tag_name().name() {
                    "BehaviorTree" => {
                        let id = element.attribute("ID").unwrap_or("main");
                        if !catalogue.add_tree(id) {
                            faults.push(
                                error_at(source, element, format!("the tree {id:?} is repeated"))
                                    .with_help("give each its own ID"),
                            );
                        }
                        definitions.push((id, source, element));
                    }
                    "TreeNodesModel" => catalogue.add_model(element),
                    "include" => {}
                    other => faults.push(
                        error_at(source, element, format!("unknown element <{other}>"))
                            .with_help("put it inside a <BehaviorTree>"),
                    ),
                }
            }
        }
        let mut trees = Vec::new();
        for (id, source, element) in definitions {
            let (text, uses) = convert::tree_text(source, element, &catalogue, &mut faults);
            trees.push(ImportedTree {
                id: id.to_owned(),
                file_name: catalogue.file_name(id).to_owned(),
                text,
                uses,
            });
        }
        let root = documents[0].root_element();
        let main = root.attribute("main_tree_to_execute").map(str::to_owned);
        if trees.is_empty() {
            faults
                .push(error_at(&sources[0], root, "there is no tree here").with_help("add a <BehaviorTree>"));
        } else if let Some(main) = main.as_ref().filter(|main| trees.iter().all(|tree| tree.id != **main)) {
            let error = error_at(&sources[0], root, format!("there is no tree {main:?} to execute"));
            faults.push(error.with_choices("the trees are", main, trees.iter().map(ImportedTree::id)));
        }
        if faults.has_errors() {
            return Err(faults);
        }
        Ok(Self { path: sources[0].path().to_owned(), trees, main, warnings: faults })
    }

    /// Every tree, in file order.
    pub fn trees(&self) -> &[ImportedTree] {
        &self.trees
    }

    /// What was carried over with a loss.
    pub fn warnings(&self) -> &Diagnostics {
        &self.warnings
    }

    /// The tree with the ID `wanted`; or else `main_tree_to_execute`, or the only one that no other uses.
    pub fn main(&self, wanted: Option<&str>) -> Result<&ImportedTree, Diagnostic> {
        let wanted = wanted.or(self.main.as_deref());
        let used: BTreeSet<&String> = self.trees.iter().flat_map(|tree| &tree.uses).collect();
        let fitting = self
            .trees
            .iter()
            .filter(|tree| wanted.map_or(!used.contains(&tree.id), |wanted| tree.id == wanted));
        if let [tree] = fitting.collect::<Vec<_>>()[..] {
            return Ok(tree);
        }
        let message = wanted.map_or("cannot tell which tree is the main one".to_owned(), |wanted| {
            format!("there is no tree {wanted:?}")
        });
        Err(Diagnostic::error(&self.path, message).with_choices(
            "name one of",
            wanted.unwrap_or_default(),
            self.trees.iter().map(ImportedTree::id),
        ))
    }
}

/// The file and all that it includes, each once.
fn gather(path: &str, read: &mut impl FnMut(&str) -> io::Result<Vec<u8>>) -> Result<Vec<Source>, Diagnostic> {
    let unreadable = |path: &str, error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => format!("cannot find the file {path}"),
        _ => format!("cannot read {path}: {error}"),
    };
    let first = read(path)
        .map_err(|error| Diagnostic::error(path, unreadable(path, error)).with_help("check the path"))?;
    let mut sources = vec![Source::decode(path, &first)?];
    let mut next = 0;
    while let Some(source) = sources.get(next).cloned() {
        for include in
            parse(&source)?.root_element().children().filter(|element| element.has_tag_name("include"))
        {
            let error = |message: String, help: &str| error_at(&source, include, message).with_help(help);
            let (Some(reference), None) = (include.attribute("path"), include.attribute("ros_pkg")) else {
                return Err(error(
                    "an include needs a `path`, and cannot have `ros_pkg`".into(),
                    "give the path from this file",
                ));
            };
            let path = resolve(source.path(), reference);
            if sources.len() > MAX_FILES {
                return Err(error(format!("more than {MAX_FILES} files are included"), "merge some of them"));
            } else if sources.iter().all(|known| known.path() != path) {
                let bytes = read(&path).map_err(|cause| {
                    error(unreadable(&path, cause), "a path is relative to the file that holds it")
                })?;
                sources.push(Source::decode(&path, &bytes)?);
            }
        }
        next += 1;
    }
    Ok(sources)
}

fn parse(source: &Source) -> Result<Document<'_>, Diagnostic> {
    if let Some(at) = too_deep(source.text()) {
        let message = format!("this nests deeper than the limit of {MAX_NESTING} levels");
        return Err(source.error(at..at, message).with_help("make it flatter"));
    }
    let document = Document::parse(source.text()).map_err(|error| match error {
        roxmltree::Error::DtdDetected => {
            let at = source.text().find("<!DOCTYPE").unwrap_or(0);
            source
                .error(at..at, "a DOCTYPE and its entities are not supported")
                .with_help("remove it, and write the entities out")
        }
        _ => source
            .error_at_line(error.pos().row as usize, format!("this is not valid XML: {error}"))
            .with_help("look for an unclosed tag or quote"),
    })?;
    let root = document.root_element();
    match (root.tag_name().name(), root.attribute("BTCPP_format")) {
        ("root", None | Some("3" | "4")) => Ok(document),
        ("root", Some(version)) => Err(error_at(source, root, format!("this file has the format {version}"))
            .with_help("Ganas reads 3 and 4")),
        _ => {
            Err(error_at(source, root, "this is not a BehaviorTree.CPP file")
                .with_help("one starts with <root>"))
        }
    }
}

/// Where the elements first nest too deep, if they do.
fn too_deep(text: &str) -> Option<usize> {
    let mut at = 0;
    let mut depth = 0usize;
    while let Some(start) = text[at..].find('<').map(|found| at + found) {
        let tag = &text[start..];
        let verbatim = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>")]
            .into_iter()
            .find(|(open, _)| tag.starts_with(open));
        if let Some((_, close)) = verbatim {
            at = start + tag.find(close)?;
            continue;
        }
        let mut quote = None;
        let length = tag.find(|character: char| {
            quote = match (quote, character) {
                (None, '"' | '\'') => Some(character),
                _ => quote.filter(|open| *open != character),
            };
            quote.is_none() && character == '>'
        })?;
        depth = if tag.starts_with("</") {
            depth.saturating_sub(1)
        } else {
            depth + usize::from(!tag[..length].ends_with('/'))
        };
        if depth > MAX_XML_DEPTH {
            return Some(start);
        }
        at = start + length;
    }
    None
}
