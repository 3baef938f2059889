//! A picture as plain text: top-down where that fits a screen, and as an outline otherwise.

use super::layout::Layout;
use super::{Part, Picture, Vertex};

/// The largest tree that is drawn top-down.
pub(super) const MOST_VERTICES: usize = 40;
const MOST_COLUMNS: i32 = 76;
const MOST_LINES: usize = 40;

impl Picture {
    /// The picture for a terminal: as [`Picture::small_lines`] gives it, or else with a
    /// line for each vertex and fold.
    pub fn lines(&self) -> Vec<String> {
        self.small_lines().unwrap_or_else(|| self.outline())
    }

    /// Box-drawing text with the root on top: `3:W` is vertex 3 with the mark W, and `(7)` is an
    /// edge's weight. `None` where that would not fit a screen.
    pub fn small_lines(&self) -> Option<Vec<String>> {
        let vertices: Vec<&Vertex> = (self.nodes.iter())
            .map(|node| match &node.part {
                Part::Vertex(vertex) => Some(vertex),
                _ => None,
            })
            .collect::<Option<_>>()?;
        let widths: Vec<i32> = (vertices.iter())
            .map(|vertex| width(&vertex.name()).max(width(&vertex.edge())))
            .collect();
        let layout = Layout::new(&self.nodes, &widths, 2);
        let weighted = vertices.iter().any(|vertex| !vertex.weights.is_empty());
        let step = if weighted { 3 } else { 2 };
        let height = layout.rows.checked_sub(1)? * step + 1;
        if vertices.len() > MOST_VERTICES || layout.width > MOST_COLUMNS || height > MOST_LINES {
            return None;
        }

        let mut grid = vec![vec![' '; layout.width as usize]; height];
        for (index, (node, vertex)) in self.nodes.iter().zip(vertices).enumerate() {
            let (x, line) = (layout.x[index], layout.row[index] * step);
            centre(&mut grid[line], x, &vertex.name());
            if weighted && line > 0 {
                centre(&mut grid[line - 1], x, &vertex.edge());
            }
            if !node.children.is_empty() {
                let children: Vec<i32> = node.children.iter().map(|&c| layout.x[c]).collect();
                fork(&mut grid[line + 1], x, &children);
            }
        }
        let trimmed = |line: &Vec<char>| String::from_iter(line).trim_end().to_owned();
        Some(grid.iter().map(trimmed).collect())
    }

    fn outline(&self) -> Vec<String> {
        let mut lines = Vec::new();
        // A node, what precedes its own line, and what precedes the lines below it.
        let mut pending = vec![(0, String::new(), String::new())];
        while let Some((index, lead, indent)) = pending.pop() {
            let Some(node) = self.nodes.get(index) else {
                break;
            };
            let text = match &node.part {
                Part::Vertex(vertex) => format!("{} {}", vertex.edge(), vertex.name()),
                Part::Fan { branches, total } if branches == total => {
                    format!("[{}]", node.part.words().join(" "))
                }
                fold => format!("[{}]", fold.words().join(", ")),
            };
            lines.push(lead + text.trim_start());
            for (place, &child) in node.children.iter().rev().enumerate() {
                let (lead, more) = if place == 0 {
                    ("└─ ", "   ")
                } else {
                    ("├─ ", "│  ")
                };
                pending.push((child, indent.clone() + lead, indent.clone() + more));
            }
        }
        lines
    }
}

impl Vertex {
    fn name(&self) -> String {
        match self.marks.as_str() {
            "" => self.label.clone(),
            marks => format!("{}:{marks}", self.label),
        }
    }

    fn edge(&self) -> String {
        match self.weights.as_str() {
            "" => String::new(),
            weights => format!("({weights})"),
        }
    }
}

/// In characters. Marks are ASCII, so each takes one column.
pub(super) fn width(text: &str) -> i32 {
    text.chars().count() as i32
}

fn centre(line: &mut [char], x: i32, text: &str) {
    let start = (x - width(text) / 2) as usize;
    for (cell, letter) in line[start..].iter_mut().zip(text.chars()) {
        *cell = letter;
    }
}

/// The lines from a parent to its children, which stand in order on both sides of it.
fn fork(line: &mut [char], parent: i32, children: &[i32]) {
    let (first, last) = (children[0], children[children.len() - 1]);
    for x in first..=last {
        line[x as usize] = match (x == parent, children.contains(&x)) {
            _ if first == last => '│',
            _ if x == first => '┌',
            _ if x == last => '┐',
            (true, true) => '┼',
            (true, false) => '┴',
            (false, true) => '┬',
            (false, false) => '─',
        };
    }
}
