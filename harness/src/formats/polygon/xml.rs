//! Reading values from `problem.xml`, with errors that name the line.

use std::path::PathBuf;

use roxmltree::Node;

use crate::Error;
use crate::formats::folder::Folder;

pub(super) const FILE: &str = "problem.xml";

#[derive(Clone, Copy)]
pub(super) struct Xml<'a> {
    pub(super) folder: &'a Folder,
    pub(super) top: Node<'a, 'a>,
}

/// The elements that a path such as `assets/solutions/solution` leads to.
pub(super) fn select<'a>(from: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![from], |nodes, tag| {
        nodes
            .iter()
            .flat_map(Node::children)
            .filter(|child| child.has_tag_name(tag))
            .collect()
    })
}

/// The path in the `<source>` of a program.
pub(super) fn source_path<'a>(program: Node<'a, 'a>) -> &'a str {
    let source = select(program, "source").first().copied();
    source
        .and_then(|source| source.attribute("path"))
        .unwrap_or_default()
}

impl Xml<'_> {
    pub(super) fn mistake(self, node: Node, cause: &str) -> Error {
        let line = node.document().text_pos_at(node.range().start).row;
        self.folder.mistake(
            FILE,
            format!("line {line}: <{}> {cause}", node.tag_name().name()),
        )
    }

    pub(super) fn child<'b>(self, node: Node<'b, 'b>, tag: &str) -> Result<Node<'b, 'b>, Error> {
        node.children()
            .find(|child| child.has_tag_name(tag))
            .ok_or_else(|| self.mistake(node, &format!("has no <{tag}>")))
    }

    pub(super) fn number(self, node: Node, tag: &str, most: u64) -> Result<u64, Error> {
        let child = self.child(node, tag)?;
        let number = child.text().and_then(|text| text.trim().parse().ok());
        let number = number.filter(|number| (1..=most).contains(number));
        number.ok_or_else(|| self.mistake(child, &format!("must be a number from 1 to {most}")))
    }

    /// The `points` of a test or a group, if it has that attribute.
    pub(super) fn points(self, node: Node) -> Result<Option<f64>, Error> {
        let read = |text: &str| {
            let points = text.trim().parse().ok();
            points
                .filter(|points| (0.0..=1e9).contains(points))
                .ok_or_else(|| self.mistake(node, "must have points from 0 to 1000000000"))
        };
        node.attribute("points").map(read).transpose()
    }

    /// A test set's pattern such as `tests/%02d.a`, filled in.
    pub(super) fn numbered(self, set: Node, tag: &str, number: usize) -> Result<String, Error> {
        let pattern = self.child(set, tag)?;
        let fill = || {
            let (before, rest) = pattern.text()?.trim().split_once('%')?;
            let (width, after) = rest.split_once('d')?;
            let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
            Some(format!("{before}{number:0width$}{after}"))
        };
        fill()
            .ok_or_else(|| self.mistake(pattern, "must hold a place for the number, such as %02d"))
    }

    /// The file that a pattern names, if the package has both.
    pub(super) fn stored(
        self,
        set: Node,
        tag: &str,
        number: usize,
    ) -> Result<Option<PathBuf>, Error> {
        if select(set, tag).is_empty() {
            return Ok(None);
        }
        let name = self.numbered(set, tag, number)?;
        let is_there = self.folder.has(&name);
        is_there.then(|| self.folder.resolve(name)).transpose()
    }
}
