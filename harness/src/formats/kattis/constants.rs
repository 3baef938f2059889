//! The `constants` of problem.yaml, which stand for `{{name}}` in programs and group settings.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::settings::scalar;

/// The text for each `name` and `name.variant`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Option<BTreeMap<String, Value>>")]
pub(super) struct Constants(BTreeMap<String, String>);

/// Bounds how much a file grows when it is filled in.
const LONGEST: usize = 1000;

impl TryFrom<Option<BTreeMap<String, Value>>> for Constants {
    type Error = String;

    fn try_from(declared: Option<BTreeMap<String, Value>>) -> Result<Constants, String> {
        let mut texts = BTreeMap::new();
        for (name, value) in declared.unwrap_or_default() {
            let variants = match value {
                Value::Object(variants) => variants,
                plain => [("value".to_owned(), plain)].into_iter().collect(),
            };
            for (variant, value) in variants {
                let text = scalar(&value).filter(|text| text.len() <= LONGEST);
                let text = text.ok_or_else(|| format!("the constant {name} must be a number or a string of at most {LONGEST} bytes"))?;
                if variant == "value" {
                    texts.insert(name.clone(), text.clone());
                }
                texts.insert(format!("{name}.{variant}"), text);
            }
        }
        Ok(Constants(texts))
    }
}

impl Constants {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The text with every known `{{name}}` replaced. Other braces are the language's own.
    pub(super) fn fill(&self, text: &str) -> String {
        let mut filled = String::with_capacity(text.len());
        for piece in text.split_inclusive("}}") {
            let found = piece
                .strip_suffix("}}")
                .and_then(|open| open.rsplit_once("{{"));
            match found.and_then(|(before, name)| Some([before, self.0.get(name)?])) {
                Some(parts) => filled.extend(parts),
                None => filled += piece,
            }
        }
        filled
    }
}

#[cfg(test)]
mod tests {
    use super::Constants;

    #[test]
    fn only_declared_names_are_replaced() {
        let constants: Constants =
            serde_saphyr::from_str("n: 5\nk: {value: 1000, tex: '1,000'}").unwrap();
        let filled = constants
            .fill("int a[][1] = {{{n}}}, b = {{k}} + {{n.value}}; {{k.tex}} {{m}} {{1, 2}}");
        assert_eq!(
            filled,
            "int a[][1] = {5}, b = 1000 + 5; 1,000 {{m}} {{1, 2}}"
        );
    }
}
