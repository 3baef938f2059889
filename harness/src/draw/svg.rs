//! A picture as SVG, on its own or inside a page. All lengths are in pixels.

use maud::{Markup, PreEscaped, html};

use super::layout::Layout;
use super::text::width;
use super::{Part, Picture, Vertex, vertices};

/// Styles every picture, in light and dark.
pub(crate) const STYLE: &str = include_str!("tree.css");

const MARGIN: i32 = 16;
const GAP: i32 = 10;
/// The width of a letter, rounded up, in the two font sizes that tree.css sets.
const LETTER: i32 = 8;
const SMALL_LETTER: i32 = 7;
const LINE: i32 = 13;
const DISC: i32 = 28;
/// The height of an edge, and of the weight that may follow it.
const EDGE: i32 = 26;
const WEIGHT: i32 = 18;
const FOOT_LINE: i32 = 22;
/// A tree that needs more room than this is folded.
const PAGE_WIDTH: i32 = 1500;
const PAGE_HEIGHT: i32 = 1700;

/// The picture's nodes in place.
struct Scene<'a> {
    picture: &'a Picture,
    layout: Layout,
    /// The height of a row's nodes.
    body: i32,
    /// From one row to the next.
    step: i32,
}

impl Picture {
    /// A standalone SVG file with a caption and a legend, which follows the viewer's light or dark
    /// scheme.
    pub fn svg(&self) -> String {
        let scene = Scene::new(self);
        let legend_widths = self
            .legend
            .iter()
            .map(|entry| legend_width(&entry.0, entry.2));
        let captions: Vec<&str> = match width(&self.caption) * SMALL_LETTER > scene.layout.width {
            true => self.caption.split("; ").collect(),
            false => vec![&self.caption],
        };
        let inner = (captions.iter().map(|line| width(line) * SMALL_LETTER))
            .fold(scene.layout.width.max(legend_widths.sum()), i32::max);
        let foot = scene.height() + MARGIN;
        let lines = captions.len() as i32 + i32::from(!self.legend.is_empty());
        let content = html! {
            style { (PreEscaped(STYLE)) }
            rect.paper width="100%" height="100%" {}
            (scene.draw((inner - scene.layout.width) / 2))
            @for (line, text) in (1..).zip(&captions) {
                text.small.muted x=(MARGIN + inner / 2) y=(foot + line * FOOT_LINE) { (text) }
            }
            (self.legend_row(inner, foot + lines * FOOT_LINE))
        };
        let height = scene.height() + lines * FOOT_LINE + LINE / 2;
        self.frame(inner, height, content).into_string() + "\n"
    }

    /// The drawing alone, for a page that includes [`STYLE`], and its width.
    pub(crate) fn inline_svg(&self) -> (Markup, i32) {
        let scene = Scene::new(self);
        let width = scene.layout.width;
        (self.frame(width, scene.height(), scene.draw(0)), width)
    }

    pub(super) fn fits_a_page(&self) -> bool {
        let scene = Scene::new(self);
        scene.layout.width <= PAGE_WIDTH && scene.height() <= PAGE_HEIGHT
    }

    fn frame(&self, width: i32, height: i32, content: Markup) -> Markup {
        let (width, height) = (width + 2 * MARGIN, height + 2 * MARGIN);
        html! {
            svg.tree xmlns="http://www.w3.org/2000/svg" role="img" width=(width) height=(height)
                viewBox={ "0 0 " (width) " " (height) } {
                title { (self.caption) }
                (content)
            }
        }
    }

    fn legend_row(&self, inner: i32, y: i32) -> Markup {
        let widths = || {
            self.legend
                .iter()
                .map(|entry| legend_width(&entry.0, entry.2))
        };
        let left = MARGIN + (inner - widths().sum::<i32>()) / 2;
        let starts = widths().scan(left, |next, width| {
            Some(std::mem::replace(next, *next + width))
        });
        html! {
            @for ((mark, colour, count), x) in self.legend.iter().zip(starts) {
                circle.vertex cx=(x + 14) cy=(y) r="6" style={ "fill:" (colour.fill) } {}
                text.small.muted.start x=(x + 26) y=(y) { (mark) ": " (vertices(*count)) }
            }
        }
    }
}

fn legend_width(mark: &str, count: usize) -> i32 {
    34 + (width(mark) + 2 + width(&vertices(count))) * SMALL_LETTER
}

impl Scene<'_> {
    fn new(picture: &Picture) -> Scene<'_> {
        let parts = || picture.nodes.iter().map(|node| &node.part);
        let room = |part: &Part<Vertex>| match part {
            Part::Vertex(vertex) => size(part).0.max(width(&vertex.weights) * SMALL_LETTER),
            fold => size(fold).0,
        };
        let widths: Vec<i32> = parts().map(room).collect();
        let body = parts().map(|part| size(part).1).max().unwrap_or(0);
        let weighted = parts().any(|part| matches!(part, Part::Vertex(v) if !v.weights.is_empty()));
        Scene {
            picture,
            layout: Layout::new(&picture.nodes, &widths, GAP),
            body,
            step: body + EDGE + if weighted { WEIGHT } else { 0 },
        }
    }

    fn height(&self) -> i32 {
        (self.layout.rows.max(1) as i32 - 1) * self.step + self.body
    }

    fn centre(&self, node: usize) -> (i32, i32) {
        let y = self.layout.row[node] as i32 * self.step + self.body / 2;
        (self.layout.x[node], y)
    }

    fn draw(&self, shift: i32) -> Markup {
        let nodes = &self.picture.nodes;
        html! {
            g transform={ "translate(" (MARGIN + shift) " " (MARGIN) ")" } {
                @for (index, node) in nodes.iter().enumerate() {
                    @for &child in &node.children { (self.edge(index, child)) }
                }
                @for index in 0..nodes.len() { (self.node(index)) }
            }
        }
    }

    /// An edge bends only in the band between two rows, so it crosses no node and no weight.
    fn edge(&self, parent: usize, child: usize) -> Markup {
        let ((x0, y0), (x1, y1)) = (self.centre(parent), self.centre(child));
        let top = y0 + self.body / 2;
        let (middle, bottom) = (top + EDGE / 2, top + EDGE);
        let line = format!("M{x0} {y0}V{top}C{x0} {middle} {x1} {middle} {x1} {bottom}V{y1}");
        let nodes = &self.picture.nodes;
        match (&nodes[parent].part, &nodes[child].part) {
            (Part::Vertex(_), Part::Vertex(_)) => html! { path.edge d=(line) {} },
            (_, Part::Below { .. }) => {
                let (half, base) = (size(&nodes[child].part).0 / 2, y1 - self.body / 2 - 2);
                html! { path.fold d={ "M" (x0) " " (y0) "L" (x1 - half) " " (base) "H" (x1 + half) "Z" } {} }
            }
            _ => html! { path.edge.skipping d=(line) {} },
        }
    }

    fn node(&self, index: usize) -> Markup {
        let part = &self.picture.nodes[index].part;
        let ((x, y), (wide, high)) = (self.centre(index), size(part));
        let (left, top) = (x - wide / 2, y - high / 2);
        let Part::Vertex(vertex) = part else {
            let words = part.words();
            let first = y - (words.len() as i32 - 1) * LINE / 2;
            return html! {
                @if !matches!(part, Part::Below { .. }) {
                    rect.fold x=(left) y=(top) width=(wide) height=(high) rx="4" {}
                }
                @for (line, text) in (0..).zip(&words) {
                    text.small.muted[line > 0] x=(x) y=(first + line * LINE) { (text) }
                }
            };
        };
        let fill = vertex.colour.map(|colour| format!("fill:{}", colour.fill));
        let ink = vertex.colour.map(|colour| format!("fill:{}", colour.ink));
        html! {
            @if !vertex.weights.is_empty() {
                @let (y, wide) = (y - (self.body + WEIGHT) / 2 - 2, width(&vertex.weights) * SMALL_LETTER);
                rect.paper x=(x - wide / 2) y=(y - LINE / 2) width=(wide) height=(LINE) {}
                text.small.weight x=(x) y=(y) { (vertex.weights) }
            }
            rect.vertex x=(left) y=(top) width=(wide) height=(high) rx=(high / 2) style=[fill] {}
            @if vertex.marks.is_empty() {
                text.label x=(x) y=(y) { (vertex.label) }
            } @else {
                text.label x=(x) y=(y - LINE / 2) style=[&ink] { (vertex.label) }
                text.small.mark x=(x) y=(y + LINE / 2 + 1) style=[&ink] { (vertex.marks) }
            }
        }
    }
}

/// The width and height of a node's shape.
fn size(part: &Part<Vertex>) -> (i32, i32) {
    match part {
        Part::Vertex(vertex) if vertex.marks.is_empty() => {
            (DISC.max(width(&vertex.label) * LETTER + 12), DISC)
        }
        Part::Vertex(vertex) => {
            let text = (width(&vertex.label) * LETTER).max(width(&vertex.marks) * SMALL_LETTER);
            ((DISC + 8).max(text + 16), DISC + 8)
        }
        fold => {
            let words = fold.words();
            let text = words.iter().map(|line| width(line)).max().unwrap_or(0) * SMALL_LETTER;
            let padding = if matches!(fold, Part::Below { .. }) {
                0
            } else {
                10
            };
            (text + padding, words.len() as i32 * LINE + 10)
        }
    }
}
