//! Fixed text, such as `"ADD"`. A value holds nothing for it.

use super::kind::*;
use super::quoted::unquote;
use crate::codegen::cpp::code;
use crate::input::scanner::quoted;
use crate::syntax::Node;

/// Words with single spaces between them.
#[derive(Debug)]
struct Literal(String);

pub(crate) fn literal(quoted: &str, node: &Node) -> Parsed<Item> {
    let text = unquote(quoted, node)?;
    let words = Vec::from_iter(text.split_whitespace());
    Ok(Item {
        keyword: "text",
        tokens_each: words.len() as u64,
        ..item_of(Literal(words.join(" ")))
    })
}

impl Kind for Literal {
    fn read(&self, Reader { scanner, .. }: &mut Reader, _: ItemId) -> Scanned {
        for expected in self.0.split_ascii_whitespace().map(str::as_bytes) {
            let word = scanner.word(&|| quoted(expected))?;
            if word != expected {
                let cause = format!("expected {}, found {}", quoted(expected), quoted(word));
                return fault(scanner.at - word.len(), cause);
            }
        }
        Ok(())
    }

    fn check(&self, _: &Occurrence) -> Checked {
        Ok(())
    }

    fn write(&self, _: &Occurrence, printer: &mut Printer) -> io::Result<()> {
        printer.word(self.0.as_bytes())
    }

    fn choices(&self, _: &Item, _: &ItemPlan) -> Vec<usize> {
        Vec::new()
    }

    fn draw(&self, _: &mut Sampler, _: ItemId) -> Drawn {
        Ok(())
    }

    fn list(&self, lister: &mut Lister, id: ItemId) -> lister::Result {
        lister.spend(lister.spec.items[id].tokens_each, 0)
    }

    fn rebuild(&self, _: &mut Rebuilder, _: ItemId) -> Option<()> {
        Some(())
    }

    fn cpp(&self, program: &mut Program, _: ItemId) {
        program.line(format!("put_text({});", code::string(self.0.as_bytes())))
    }

    fn python(&self, _: &Item) -> String {
        format!("literal({})", python::string(&self.0))
    }

    fn fixed_text(&self) -> Option<&str> {
        Some(&self.0)
    }

    fn first_token(&self) -> Option<FirstToken<'_>> {
        self.0.split_ascii_whitespace().next().map(FirstToken::Text)
    }
}
