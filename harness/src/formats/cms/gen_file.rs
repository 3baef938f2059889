//! `gen/GEN`: a line of arguments for each test, and comments that start subtasks.

use super::subtask::{Call, Case, Listing, each_line, without_comment};
use crate::Protocol;

pub(super) fn parse(text: &str) -> Result<Listing, String> {
    let mut listing = Listing::default();
    if !text
        .lines()
        .any(|line| line.trim_start().starts_with("#ST:"))
    {
        start(&mut listing, false, "100")?;
    }
    each_line(text, |line| {
        let words =
            |text| Vec::from_iter(without_comment(text).split_whitespace().map(String::from));
        let command = line.trim_start().strip_prefix('#');
        match command.and_then(|command| command.split_once(':')) {
            Some(("ST", points)) => start(&mut listing, true, without_comment(points))?,
            Some(("STNAME", name)) => {
                listing.current()?.name = words(name).pop().ok_or("#STNAME: needs a name")?;
            }
            Some(("STDEP", names)) => listing.current()?.includes.extend(words(names)),
            Some(("COPY", path)) => listing.add(Case::Copy(without_comment(path).into()))?,
            _ if words(line).is_empty() => {}
            _ => listing.add(Case::Run(Call {
                program: None,
                args: words(line),
            }))?,
        }
        Ok(())
    })?;
    Ok(listing)
}

/// The validator gets the subtask's number, which starts at 1.
fn start(listing: &mut Listing, declared: bool, points: &str) -> Result<(), String> {
    let number = listing.subtasks.len() + 1;
    let name = declared.then(|| format!("subtask{number}"));
    listing.start_subtask(name.unwrap_or_default(), points)?;
    listing.current()?.validator = Some(Call {
        program: None,
        args: vec![Protocol::CMS_INPUT.into(), number.to_string()],
    });
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::super::subtask::tests_of;
    use super::*;

    #[test]
    fn comments_start_subtasks_and_included_tests_count_in_turn() {
        let listing = parse(
            "# N seed\n#ST: 0 # samples\n#STNAME: ex\n#COPY: a.txt\n#ST: 30\n#STNAME: small\n\
             #STDEP: ex\n 5  1 # ST: 9\n#ST: 20\n6 2\n#ST: 50\n#STDEP: small\n#TODO: more\n7 3",
        )
        .unwrap();
        let subtasks = &listing.subtasks;
        let outline = Vec::from_iter(subtasks.iter().map(|it| (it.name.as_str(), it.points)));
        let expected = [
            ("ex", 0.0),
            ("small", 30.0),
            ("subtask3", 20.0),
            ("subtask4", 50.0),
        ];
        assert_eq!(outline, expected);
        assert_eq!(tests_of(subtasks, 3), [0, 1, 3]);
        assert_eq!(subtasks[2].validator.as_ref().unwrap().args[1], "3");
        assert_eq!(listing.cases[0], Case::Copy("a.txt".into()));
        assert!(matches!(&listing.cases[1], Case::Run(call) if call.args == ["5", "1"]));
    }

    #[test]
    fn a_mistake_names_its_line() {
        let mistake = |text| parse(text).and_then(|it| it.check_names()).unwrap_err();
        assert!(mistake("1\n#ST: 5\n").starts_with("line 1: this line must come after"));
        assert!(mistake("\n#ST: many\n").starts_with("line 2: a subtask needs its points"));
        assert!(mistake("#ST: 5\n#STDEP: none\n").contains("no subtask is called that"));
    }
}
