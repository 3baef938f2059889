//! Checks that imports point downward, as the architecture page says.

use std::path::Path;

/// From the bottom up. A file may import only from its own layer and from those before it.
/// A file's layer is the one that has the longest prefix of its path.
const LAYERS: &[&[&str]] = &[
    &[
        "stream",
        "decimal",
        "numeral",
        "graph",
        "geometry",
        "automaton",
    ],
    &["model"],
    &["syntax", "walk", "families"],
    &["recipe"],
    // What each job lends to the kinds of item.
    &["input/", "sample/", "enumerate/", "edit/", "codegen/"],
    &["items"],
    // Each job's traversal of blocks, which calls the kinds.
    &[
        "resolve",
        "input/mod",
        "input/read.",
        "sample/mod",
        "sample/blocks",
        "sample/fixing",
        "enumerate/mod",
        "enumerate/blocks",
        "edit/mod",
        "codegen/cpp/mod",
        "codegen/cpp/blocks",
        "codegen/python/mod",
    ],
    &["cases", "inspect", "shrink", "explore", "mutate"],
];

fn layer(path: &str) -> Option<usize> {
    let prefixes = LAYERS.iter().enumerate();
    let all = prefixes.flat_map(|(layer, prefixes)| prefixes.iter().map(move |p| (layer, p)));
    let matching = all.filter(|(_, prefix)| path.starts_with(*prefix));
    Some(matching.max_by_key(|(_, prefix)| prefix.len())?.0)
}

/// The file that a path such as `model::Spec` or `sample::sampler::Sampler` leads into.
fn file_of(root: &Path, import: &str) -> String {
    let mut file = String::new();
    for name in import.split("::") {
        if root.join(format!("{file}{name}.rs")).is_file() {
            return format!("{file}{name}.rs");
        } else if name.is_empty() || !root.join(format!("{file}{name}")).is_dir() {
            break;
        }
        file += &format!("{name}/");
    }
    file + "mod.rs"
}

#[test]
fn no_file_imports_from_a_higher_layer() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut pending, mut imports) = (vec![root.clone()], 0);
    while let Some(path) = pending.pop() {
        let name = path.strip_prefix(&root).unwrap().to_str().unwrap();
        let name = name.replace('\\', "/");
        let is_exempt = ["lib.rs", "layers.rs", "examples.rs", "properties.rs"].contains(&&*name);
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if name.ends_with(".rs") && !name.contains("tests") && !is_exempt {
            let own = layer(&name).unwrap_or_else(|| panic!("{name} is in no layer"));
            let text = std::fs::read_to_string(&path).unwrap();
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap();
            let lines = code.lines().filter(|line| !line.trim().starts_with("//"));
            for rest in lines.flat_map(|line| line.split("crate::").skip(1)) {
                let in_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
                let target = file_of(&root, rest.split(|c| !in_path(c)).next().unwrap());
                let is_lower = layer(&target).is_some_and(|layer| layer <= own);
                assert!(is_lower, "{name} imports from {target}");
                imports += 1;
            }
        }
    }
    assert!(imports > 100, "only {imports} imports were found");
}
