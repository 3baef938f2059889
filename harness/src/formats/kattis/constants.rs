//! The `constants` of problem.yaml, which stand for `{{name}}` in programs and group settings.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};

/// The text for each `name` and `name.variant`.
#[derive(Debug, Default, Deserialize)]
#[serde(try_from = "Option<BTreeMap<String, Variants>>")]
pub(super) struct Constants(BTreeMap<String, String>);

/// Bounds how much a file grows when it is filled in.
const LONGEST: usize = 1000;

impl TryFrom<Option<BTreeMap<String, Variants>>> for Constants {
    type Error = String;

    fn try_from(declared: Option<BTreeMap<String, Variants>>) -> Result<Constants, String> {
        let mut texts = BTreeMap::new();
        for (name, Variants(variants)) in declared.unwrap_or_default() {
            for (variant, text) in variants {
                if text.len() > LONGEST {
                    return Err(format!(
                        "the constant {name} must be a number or a string of at most {LONGEST} bytes"
                    ));
                }
                if variant == "value" {
                    texts.insert(name.clone(), text.clone());
                }
                texts.insert(format!("{name}.{variant}"), text);
            }
        }
        Ok(Constants(texts))
    }
}

/// The texts of one constant. Its integers may be too large for a JSON value.
struct Variants(BTreeMap<String, String>);

impl<'de> Deserialize<'de> for Variants {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Variants, D::Error> {
        deserializer.deserialize_any(VariantsVisitor)
    }
}

struct VariantsVisitor;

macro_rules! visit_as_text {
    ($($visit:ident: $type:ty),*) => {
        $(fn $visit<E: de::Error>(self, value: $type) -> Result<Variants, E> {
            self.visit_str(&value.to_string())
        })*
    };
}

impl<'de> Visitor<'de> for VariantsVisitor {
    type Value = Variants;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a number, a string, or a map of those")
    }

    visit_as_text!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_i128: i128, visit_u128: u128);

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Variants, E> {
        // The parser has rounded an integer of more than 128 bits by now.
        if value.abs() >= i128::MAX as f64 {
            return Err(E::custom("put a number of this size in quotes"));
        }
        self.visit_str(&format!("{value:?}"))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Variants, E> {
        Ok(Variants([("value".into(), text.into())].into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Variants, A::Error> {
        BTreeMap::deserialize(de::value::MapAccessDeserializer::new(map)).map(Variants)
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
    fn a_large_integer_keeps_every_digit() {
        for digits in ["100000000000000000001", "-100000000000000000001"] {
            let yaml = format!("a: {digits}\nb: {{value: {digits}}}");
            let constants: Constants = serde_saphyr::from_str(&yaml).unwrap();
            assert_eq!(constants.fill("{{a}} {{b}}"), format!("{digits} {digits}"));
        }
    }

    #[test]
    fn an_integer_that_would_be_rounded_needs_quotes() {
        let digits = "7".repeat(60);
        let read = |yaml: String| serde_saphyr::from_str::<Constants>(&yaml);
        let refused = read(format!("a: {digits}")).unwrap_err();
        assert!(refused.to_string().contains("in quotes"), "{refused}");
        let quoted = read(format!("a: '{digits}'")).unwrap();
        assert_eq!(quoted.fill("{{a}}"), digits);
    }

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
