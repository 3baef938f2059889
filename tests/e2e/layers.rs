//! The harness's modules import each other in the order that the manual gives.

use std::fs;

use crate::desk::repository;

#[test]
fn no_module_of_the_harness_imports_one_above_it() {
    let manual = fs::read_to_string(repository("docs/contributing.md")).unwrap();
    let (_, table) = manual.split_once("| module | job |").unwrap();
    let rows = table.lines().skip(2).map_while(|row| row.split('|').nth(1));
    let layers: Vec<Vec<&str>> = rows
        .map(|cell| cell.split('`').skip(1).step_by(2).collect())
        .collect();
    assert!(layers.len() > 3);
    let root = repository("harness/src");
    for entry in walkdir::WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let path = entry.path().strip_prefix(&root).unwrap();
        if path.extension().is_none_or(|ending| ending != "rs") {
            continue;
        }
        let module = path
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs");
        let own = layers
            .iter()
            .position(|layer| layer.contains(&module))
            .unwrap_or(layers.len());
        let source = fs::read_to_string(entry.path()).unwrap();
        for above in layers[..own].concat() {
            assert!(
                !source.contains(&format!("crate::{above}::")),
                "{} imports {above}",
                path.display()
            );
        }
    }
}
