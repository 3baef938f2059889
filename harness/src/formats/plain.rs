//! Plain folders of tests: inputs with their answers beside them, at any depth, among other files.

use std::collections::{HashMap, HashSet};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::folder::Folder;
use super::pairs;
use crate::{Error, Input, Package, Test, files};

/// In order of preference: in a Kattis package, `.out` beside `.ans` is only an illustration.
const ANSWER_ENDINGS: [&str; 3] = ["ans", "a", "out"];
/// Folders in which tools and people keep tests; `test` is oj's.
const TEST_FOLDERS: [&str; 6] = ["test", "tests", "samples", "sample", "testcases", "data"];

/// The tests in these folders and files, each folder's in natural order (1, 2, 10).
///
/// In a folder, an input is `NAME.in`, or a `NAME` with no ending that has a `NAME.a`. Its answer
/// is `NAME.ans`, `NAME.a` or `NAME.out`. Two files are a test too if their paths differ only in a word
/// such as `in` and `out`: `in1.txt` and `ans1.txt`, or `in/1.txt` and `out/1.txt`. What a compiler made, such as `a.out`, is passed over. A folder with no
/// test is an error.
pub fn find_tests(paths: &[PathBuf]) -> Result<Vec<Test>, Error> {
    let mut found = Vec::new();
    for path in paths {
        if path.is_dir() {
            found.extend(in_folder(path)?.into_iter().map(|test| (path, test)));
            continue;
        }
        path.metadata().map_err(Error::file(path))?;
        if stem(path) == *path && is_compiled(path) {
            continue;
        }
        // `tests/*` names the answers too.
        let input = if is_answer(path) {
            input_of(path).or_else(|| pairs::input_of(path, is_data))
        } else {
            pairs::input_of(path, is_data)
        };
        let input = input.as_ref().unwrap_or(path);
        found.push((path, test_at(input, input.parent().unwrap_or(input))));
    }
    if let ([], [path, ..]) = (&found[..], paths) {
        return Err(Error::unusable(
            path,
            "is a compiled program or library, not a test",
        ));
    }
    let mut seen = HashSet::new();
    found.retain(|(_, test)| seen.insert(file_of(test).map(Path::to_owned)));

    let mut uses = HashMap::new();
    for (_, test) in &found {
        *uses.entry(test.name.clone()).or_insert(0) += 1;
    }
    let tests = found.into_iter().map(|(_, mut test)| {
        if let Some(file) = file_of(&test).filter(|_| uses[&test.name] > 1) {
            test.name = files::name(&stem(file));
        }
        test
    });
    Ok(tests.collect())
}

/// The tests that lie beside a solution: in a folder such as `test`, or else in its own folder. If
/// some are named after the solution, only those count. There may be none.
pub fn tests_beside(solution: &Path) -> Result<Vec<Test>, Error> {
    let home = solution.parent().unwrap_or(Path::new(""));
    let stem = solution.file_stem().unwrap_or_default().to_string_lossy();
    let folders = TEST_FOLDERS
        .iter()
        .flat_map(|name| [home.join(name).join(&*stem), home.join(name)]);
    for folder in folders.filter(|folder| folder.is_dir()) {
        if !inputs_in(&folder)?.is_empty() {
            return in_folder(&folder);
        }
    }
    let listed = |folder: &Path| {
        let children = files::children(&Path::new(".").join(folder)).unwrap_or_default();
        Vec::from_iter(
            children
                .iter()
                .filter_map(|child| Some(folder.join(child.file_name()?))),
        )
    };
    let mut inputs = listed(home);
    inputs.extend(Vec::from_iter(
        inputs
            .iter()
            .filter(|path| pairs::holds_inputs(path))
            .flat_map(|folder| listed(folder)),
    ));
    inputs.retain(|file| file.is_file() && is_input(file) && !pairs::is_scratch(file, is_data));
    let is_named_after = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.strip_prefix(&*stem)
            .is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
    };
    let (own, others): (Vec<_>, Vec<_>) = inputs.into_iter().partition(is_named_after);
    let mut inputs = if own.is_empty() { others } else { own };
    inputs.sort_by(|a, b| alphanumeric_sort::compare_path(a, b));
    find_tests(&inputs)
}

/// The folders that [`tests_beside`] may look in, beside a solution in `home`.
pub fn test_folders(home: &Path) -> impl Iterator<Item = PathBuf> {
    TEST_FOLDERS
        .iter()
        .chain(&pairs::INPUT_WORDS)
        .map(move |name| home.join(name))
}

pub(super) fn read(folder: &Folder) -> Result<Package, Error> {
    let tests = in_folder(folder.path())?;
    for test in &tests {
        file_of(test)
            .into_iter()
            .chain(test.answer.as_deref())
            .try_for_each(|file| folder.admit(file))?;
    }
    Ok(Package {
        tests,
        ..Package::default()
    })
}

fn is_input(file: &Path) -> bool {
    match file.extension() {
        _ if pairs::answer_of(file, is_data).is_some() => is_data(file),
        Some(ending) => ending.eq_ignore_ascii_case("in"),
        None => is_data(&file.with_added_extension("a")) && is_data(file),
    }
}

fn inputs_in(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let mut inputs = files::walk(folder, &|_| Ok(()))?;
    inputs.retain(|file| is_input(file));
    Ok(inputs)
}

fn in_folder(folder: &Path) -> Result<Vec<Test>, Error> {
    let inputs = inputs_in(folder)?;
    if inputs.is_empty() {
        return Err(Error::unusable(
            folder,
            "holds no tests: a test is NAME.in, with its answer in NAME.ans, NAME.out or NAME.a",
        ));
    }
    let mut tests: Vec<_> = inputs.iter().map(|input| test_at(input, folder)).collect();
    tests.sort_by(|a, b| alphanumeric_sort::compare_str(&a.name, &b.name));
    Ok(tests)
}

fn test_at(input: &Path, folder: &Path) -> Test {
    let stem = stem(input);
    let name = files::name(stem.strip_prefix(folder).unwrap_or(&stem));
    let mut test = Test::new(name, Input::File(input.to_owned()));
    let endings = ANSWER_ENDINGS
        .iter()
        .flat_map(|ending| [ending.to_string(), ending.to_uppercase()]);
    test.answer = endings
        .map(|ending| stem.with_added_extension(ending))
        .find(|answer| is_data(answer))
        .or_else(|| pairs::answer_of(input, is_data));
    test
}

/// The input's path without its `.in`.
fn stem(input: &Path) -> PathBuf {
    match input.extension() {
        Some(ending) if ending.eq_ignore_ascii_case("in") => input.with_extension(""),
        _ => input.to_owned(),
    }
}

fn is_answer(path: &Path) -> bool {
    path.extension().is_some_and(|own| {
        ANSWER_ENDINGS
            .iter()
            .any(|ending| own.eq_ignore_ascii_case(ending))
    })
}

fn input_of(answer: &Path) -> Option<PathBuf> {
    ["in", "IN", ""]
        .into_iter()
        .map(|ending| answer.with_extension(ending))
        .find(|input| is_data(input))
}

/// Whether the file exists, and can be an input or an answer.
fn is_data(path: &Path) -> bool {
    path.is_file() && !is_compiled(path)
}

/// Whether the file is an executable, an object file or a library, by its first bytes.
fn is_compiled(path: &Path) -> bool {
    const ARCHIVES: [&[u8]; 2] = [b"!<arch>\n", b"!<thin>\n"];
    /// ELF; Mach-O in its five forms; PE; COFF for x86-64, x86 and AArch64; LLVM bitcode.
    const BINARIES: [&[u8]; 11] = [
        b"\x7fELF",
        b"\xfe\xed\xfa\xce",
        b"\xfe\xed\xfa\xcf",
        b"\xce\xfa\xed\xfe",
        b"\xcf\xfa\xed\xfe",
        b"\xca\xfe\xba\xbe",
        b"MZ",
        b"\x64\x86",
        b"\x4c\x01",
        b"\x64\xaa",
        b"BC\xc0\xde",
    ];
    let mut start = Vec::new();
    // Reading from a pipe would use up the input.
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    // Text may start with the two letters of a short mark, but holds no zero byte.
    let is_binary =
        |mark: &&[u8]| start.starts_with(mark) && (mark.len() > 2 || start.contains(&0));
    ARCHIVES.iter().chain(&BINARIES).any(is_binary)
}

fn file_of(test: &Test) -> Option<&Path> {
    match &test.input {
        Input::File(path) => Some(path),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::write_whole;

    /// Each test as `name: answer's file name`, among these files, for these arguments.
    fn listed(files: &[&str], arguments: &[&str]) -> Result<Vec<String>, String> {
        let scratch = tempfile::tempdir().unwrap();
        for file in files {
            write_whole(&scratch.path().join(file), b"1\n").unwrap();
        }
        let paths: Vec<_> = arguments
            .iter()
            .map(|name| scratch.path().join(name))
            .collect();
        let line = |test: Test| {
            let answer = test
                .answer
                .as_deref()
                .and_then(Path::file_name)
                .unwrap_or_default();
            let name = test.name.replace(&files::name(scratch.path()), "");
            format!("{name}: {}", answer.display())
        };
        let tests = find_tests(&paths).map_err(|error| error.to_string())?;
        Ok(tests.into_iter().map(line).collect())
    }

    #[test]
    fn tests_come_in_natural_order_with_any_kind_of_answer() {
        let files = [
            "t/10.in", "t/10.ans", "t/10.out", "t/2.in", "t/2.out", "t/1.5.in", "t/1.5.a",
            "t/x/03", "t/x/03.a",
        ];
        let expected = ["1.5: 1.5.a", "2: 2.out", "10: 10.ans", "x/03: 03.a"];
        assert_eq!(listed(&files, &["t"]).unwrap(), expected);
    }

    #[test]
    fn stray_and_hidden_files_are_passed_over() {
        let files = [
            "t/1.in",
            "t/1.in~",
            "t/._1.in",
            "t/.git/2.in",
            "t/a.out",
            "t/Makefile",
            "t/notes.txt",
        ];
        assert_eq!(listed(&files, &["t"]).unwrap(), ["1: "]);
    }

    #[test]
    fn an_answer_among_the_arguments_stands_for_its_test() {
        let files = ["1.ans", "1.in", "mine.txt"];
        assert_eq!(listed(&files, &files).unwrap(), ["1: 1.ans", "mine.txt: "]);
    }

    #[test]
    fn tests_may_be_paired_by_the_start_of_their_names() {
        let files = [
            "t/input1.txt",
            "t/output1.txt",
            "t/in2",
            "t/out2",
            "t/index.txt",
            "t/outdex.txt",
            "t/in3",
        ];
        assert_eq!(
            listed(&files, &["t"]).unwrap(),
            ["in2: out2", "input1.txt: output1.txt"]
        );
        assert_eq!(
            listed(&files, &files[..2]).unwrap(),
            ["input1.txt: output1.txt"]
        );
    }

    #[test]
    fn one_rule_pairs_the_names_that_tools_write() {
        let pairs = [
            ("t/in/01.txt", "t/out/01.txt"),
            ("t/in/2.in", "t/out/2.out"),
            ("t/input/input03.txt", "t/output/output03.txt"),
            ("t/a_input0.txt", "t/a_output0.txt"),
            ("t/b.in1", "t/b.ans1"),
            ("t/I.4", "t/O.4"),
            ("t/In5.txt", "t/Exp5.txt"),
            ("t/6.in.txt", "t/6.out.txt"),
            ("t/sample_in_7.txt", "t/sample_out_7.txt"),
        ];
        for (input, answer) in pairs {
            let files = [input, answer, "t/input.cpp", "t/output.cpp"];
            let found = listed(&files, &["t"]).unwrap();
            let name = Path::new(answer).file_name().unwrap().display();
            assert!(
                matches!(&found[..], [only] if only.ends_with(&format!(": {name}"))),
                "{found:?}"
            );
            assert_eq!(
                listed(&files, &[input, answer]).unwrap().len(),
                1,
                "{input}"
            );
        }
    }

    #[test]
    fn what_a_solution_wrote_beside_itself_is_no_answer() {
        let scratch = tempfile::tempdir().unwrap();
        let count = |names: &[&str]| {
            names
                .iter()
                .for_each(|name| write_whole(&scratch.path().join(name), b"1\n").unwrap());
            tests_beside(&scratch.path().join("a.cpp")).unwrap().len()
        };
        assert_eq!(count(&["input.txt", "output.txt", "data/notes.txt"]), 0);
        assert_eq!(count(&["expected.txt"]), 1);
        assert_eq!(count(&["in/1.txt", "out/1.txt"]), 2);
    }

    #[test]
    fn equal_names_from_two_folders_are_told_apart() {
        assert_eq!(
            listed(&["a/1.in", "b/1.in", "b/2.in"], &["a", "b"]).unwrap(),
            ["/a/1: ", "/b/1: ", "2: "]
        );
    }

    #[test]
    fn what_a_compiler_made_is_no_answer_and_no_input() {
        let scratch = tempfile::tempdir().unwrap();
        let path = |name| scratch.path().join(name);
        let answers = |paths: &[PathBuf]| {
            let tests = find_tests(paths).unwrap().into_iter();
            tests.map(|test| test.answer).collect::<Vec<_>>()
        };
        write_whole(&path("a.in"), b"1\n").unwrap();
        let names = ["a", "a.a", "a.o", "a.out"];
        let everything = Vec::from_iter(names.into_iter().chain(["a.in"]).map(path));
        for start in [
            &b"\x7fELF\x02\x01"[..],
            b"\xcf\xfa\xed\xfe",
            b"MZ\x90\0",
            b"!<arch>\n",
        ] {
            for name in names {
                write_whole(&path(name), start).unwrap();
            }
            assert_eq!(answers(&[scratch.path().to_owned()]), [None]);
            assert_eq!(answers(&everything), [None]);
            let error = find_tests(&[path("a.out")]).err().unwrap();
            assert!(error.to_string().contains("a.out is a compiled program"));
        }
        write_whole(&path("a.out"), b"MZ\n").unwrap();
        assert_eq!(answers(&everything), [Some(path("a.out"))]);
    }

    #[test]
    fn no_tests_is_an_error() {
        assert!(
            listed(&["t/1.ans"], &["t"])
                .unwrap_err()
                .contains("holds no tests")
        );
        assert!(listed(&[], &["gone"]).unwrap_err().contains("gone: "));
    }
}
