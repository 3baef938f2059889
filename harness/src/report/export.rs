//! The forms in which a report leaves as a file.

use std::path::Path;

use super::{
    Failure, SearchKind, SearchReport, TestReport, Undefined, VerifyReport, counted, html, junit,
};

/// A report that can be shown in a browser and in a CI system. In both forms, whatever a program
/// printed or a file is called stays text.
pub trait Export {
    /// One page that needs no script and asks for no other file.
    fn to_html(&self) -> String;
    /// JUnit XML.
    fn to_junit(&self) -> String;
}

/// Stands in for the report of a command that has not finished. In JUnit it is an error.
pub struct Unfinished;

impl Export for Unfinished {
    fn to_html(&self) -> String {
        html::unfinished()
    }

    fn to_junit(&self) -> String {
        junit::unfinished()
    }
}

impl Export for TestReport {
    fn to_html(&self) -> String {
        html::tests::page(self)
    }

    fn to_junit(&self) -> String {
        junit::tests(self)
    }
}

impl Export for SearchReport {
    fn to_html(&self) -> String {
        html::search::page(self)
    }

    fn to_junit(&self) -> String {
        junit::search(self)
    }
}

impl Export for VerifyReport {
    fn to_html(&self) -> String {
        html::verify::page(self)
    }

    fn to_junit(&self) -> String {
        junit::verify(self)
    }
}

impl SearchKind {
    pub(super) fn name(self) -> &'static str {
        match self {
            SearchKind::Stress => "stress",
            SearchKind::Hack => "hack",
            SearchKind::Shrink => "shrink",
        }
    }
}

impl Undefined {
    pub(super) fn remark(&self) -> String {
        format!(
            "Undefined behaviour on the input in {}: {}",
            self.input.display(),
            self.detail
        )
    }
}

impl Failure {
    /// What both forms say of a failure besides its evidence, a sentence each.
    pub(super) fn remarks(&self) -> Vec<String> {
        let [found, now] = [self.found_tokens, self.tokens].map(|count| counted(count, "token"));
        let remarks = [
            (self.input != Path::new(""))
                .then(|| format!("The input is saved as {}.", self.input.display())),
            (self.generator.as_ref()).map(|path| format!("{} prints it.", path.display())),
            (self.tokens < self.found_tokens)
                .then(|| format!("It was shrunk from {found} to {now}.")),
            self.smallest
                .then(|| "No legal input with fewer tokens fails.".into()),
            self.margin
                .map(|margin| format!("The run takes at least {margin:.2} times the limit.")),
            self.flaky
                .then(|| "The failure is flaky: some fresh runs pass.".into()),
            self.state_leaks
                .then(|| "Each test passes alone, so state leaks between them.".into()),
        ];
        remarks.into_iter().flatten().collect()
    }
}
