//! Many mutants in one program, which a variable switches between.
//!
//! Untch, Offutt and Harrold, "Mutation analysis using mutant schemata" (1993).

use std::cmp::Reverse;

use crate::Source;
use crate::rules::Site;

/// The environment variable that holds the number of the mutant to run. Without it, none is.
pub const SWITCH: &str = "HACKWOOD_MUTANT";

/// One program for several mutants.
#[non_exhaustive]
pub struct Schema {
    /// Its source. Every line of the original keeps its number.
    pub text: String,
    /// The mutants in it, by their places in [`Source::mutants`]. That place is their number.
    pub members: Vec<usize>,
}

impl Source {
    /// One program for those of the `wanted` mutants that can share one. It may not compile, as where
    /// a mutant is in a constant.
    pub fn schema(&self, wanted: &[usize]) -> Option<Schema> {
        let templates = self.language.rules().schema.as_ref()?;
        let (mut insertions, mut members) = (Vec::new(), Vec::new());
        for &id in wanted {
            let Some((site, part)) = self.mutants.get(id).and_then(|mutant| mutant.site.clone())
            else {
                continue;
            };
            let new = self.part_with(part.clone(), &self.mutants[id]);
            // It has to fit on the line where the original starts.
            if new.contains("//") || new.contains("\n#") {
                continue;
            }
            let [before, after] = if site == Site::Expression {
                &templates.expression
            } else {
                &templates.statement
            };
            let before = before
                .replace("{id}", &id.to_string())
                .replace("{new}", &new.replace('\n', " "));
            // At one place, what closes comes before what opens. Outer code opens first, and closes last.
            let is_inner = site == Site::Expression;
            insertions.push(((part.start, true, Reverse(part.end), is_inner), before));
            insertions.push((
                (part.end, false, Reverse(part.start), !is_inner),
                after.clone(),
            ));
            members.push(id);
        }
        let place = match &templates.after {
            Some(start) => {
                let first = self.text.find(start.as_str())?;
                first + self.text[first..].find('\n')? + 1
            }
            None => self.text.len(),
        };
        let line = self.text[..place].matches('\n').count() + 1;
        let switch = templates
            .switch
            .replace("{variable}", SWITCH)
            .replace("{line}", &line.to_string());
        insertions.push(((place, false, Reverse(0), true), switch));
        insertions.sort_by_key(|(order, _)| *order);
        let (mut text, mut done) = (String::new(), 0);
        for ((at, ..), inserted) in insertions {
            text.extend([&self.text[done..at], &inserted]);
            done = at;
        }
        (!members.is_empty()).then(|| Schema {
            text: text + &self.text[done..],
            members,
        })
    }
}
