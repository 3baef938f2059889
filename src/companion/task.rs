//! A problem as the extension describes it.

use serde::Deserialize;

use crate::settings::{Amount, Settings};

/// The longest name of a problem's folder, in characters.
const LONGEST_NAME: usize = 48;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Task {
    pub(crate) name: String,
    url: Option<String>,
    #[serde(default)]
    pub(crate) interactive: bool,
    /// Milliseconds. A limit that the extension could not read arrives as null.
    time_limit: Option<f64>,
    /// Megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// The problems of a contest come one by one, and share a batch.
    pub(crate) batch: Option<Batch>,
}

#[derive(Deserialize)]
pub(crate) struct Sample {
    pub(super) input: String,
    pub(super) output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

#[derive(Deserialize)]
pub(crate) struct Batch {
    pub(crate) id: String,
    pub(crate) size: usize,
}

impl Task {
    /// The samples that are tests. Those of an interactive problem are transcripts.
    pub(crate) fn samples(&self) -> &[Sample] {
        if self.interactive { &[] } else { &self.tests }
    }

    pub(super) fn is_of_a_contest(&self) -> bool {
        self.batch.as_ref().is_some_and(|batch| batch.size > 1)
    }

    /// `A. Two Sum` as `a-two-sum`. It holds nothing but letters, digits and dashes.
    pub(super) fn folder_name(&self) -> String {
        let name = self.name.to_lowercase();
        let words = name.split(|letter: char| !letter.is_alphanumeric());
        let joined = words
            .filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join("-");
        let cut: String = joined.chars().take(LONGEST_NAME).collect();
        match cut.trim_end_matches('-') {
            "" => "problem".to_owned(),
            name => name.to_owned(),
        }
    }

    pub(super) fn settings(&self) -> Settings {
        let limit = |amount: Option<f64>, unit| {
            let amount = amount.filter(|&amount| amount > 0.0)?;
            Some(Amount::Text(format!("{}{unit}", amount.ceil())))
        };
        // If the input is a download that is found by a pattern, these are not file names on the
        // judge. Such a solution uses the standard streams.
        let is_download = self
            .input
            .as_ref()
            .is_some_and(|input| input.kind == "regex");
        let file = |stream: &Option<Stream>| {
            let named = stream
                .as_ref()
                .filter(|stream| stream.kind == "file" && !is_download);
            named?.file_name.clone()
        };
        Settings {
            name: Some(self.name.clone()),
            url: self.url.clone().filter(|url| !url.is_empty()),
            time_limit: limit(self.time_limit, "ms"),
            memory_limit: limit(self.memory_limit, "M"),
            input_file: file(&self.input),
            output_file: file(&self.output),
            interactive: self.interactive,
            ..Settings::default()
        }
    }
}
