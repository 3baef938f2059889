//! Joins a program's files with the judge's, and finds where the program starts.

use std::path::Path;

use super::additions::Additions;
use super::sources::Sources;
use super::{Request, jvm};
use crate::config::{Family, Language};

impl Sources {
    /// Puts the judge's files in, and finds where the program starts. `original` is the name that
    /// its own main file had.
    pub(super) fn finish(
        &mut self,
        request: &Request,
        language: &Language,
        original: &Path,
        added: Additions,
    ) {
        let driver = added.driver.map(|name| self.root.join(name));
        if !added.files.is_empty() {
            self.is_folder = true;
            self.units
                .extend(added.units.iter().map(|name| self.root.join(name)));
            self.units.sort();
            self.units.dedup();
        }
        for (name, bytes) in added.files {
            let name = self.root.join(name);
            self.links.retain(|link, _| !name.starts_with(link));
            self.files.insert(name, bytes);
        }
        if let Some(driver) = &driver {
            self.main.clone_from(driver);
        }
        let entrypoint = request.options.entrypoint.as_deref();
        let is_named = driver.is_some() || entrypoint.is_some();
        self.outline_classes(
            language.family,
            driver.as_deref().unwrap_or(original),
            is_named,
        );
        let is_class = |entry: &&str| !entry.ends_with(".java") && !entry.ends_with(".kt");
        if let (Family::Java | Family::Kotlin, Some(class)) =
            (language.family, entrypoint.filter(is_class))
        {
            self.entry = class.to_owned();
        }
    }

    /// Names each Java file after its public class, and finds the main class. `original` is the
    /// name that the main file had, and `is_named` says that the program is known to start in that file.
    fn outline_classes(&mut self, family: Family, original: &Path, is_named: bool) {
        if !matches!(family, Family::Java | Family::Kotlin) {
            return;
        }
        let stem = |path: &Path| {
            path.file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let mut entries = Vec::new();
        for unit in self.units.clone() {
            let outline = jvm::Outline::of(&self.text(&unit));
            let file_class = match family {
                Family::Kotlin => jvm::kotlin_class(&stem(&unit)),
                _ => stem(&unit),
            };
            let own_name = stem(if unit == self.main { original } else { &unit });
            if let Some((rank, class)) = outline.entry(&file_class, &own_name) {
                // Each file of a folder may have a public class, so there the name says more.
                let order = (
                    !(is_named && unit == self.main),
                    rank.signature,
                    rank.name,
                    unit != self.main,
                    rank,
                );
                entries.push((order, class));
            }
            if let (Family::Java, Some(class)) = (family, outline.public_class) {
                // If two sources claim one name, the compiler should see both and say so.
                let name = unit.with_file_name(format!("{class}.java"));
                if !self.units.contains(&name) {
                    self.rename(&unit, name);
                }
            }
        }
        let best = entries.into_iter().min().map(|entry| entry.1);
        self.entry = best.unwrap_or_default();
    }
}
