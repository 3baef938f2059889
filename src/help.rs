//! The first page of `--help`.

use clap::Command;

/// So many commands, from the start of the list, are those that most people need.
const MAIN: usize = 5;

/// Lists the commands in two parts, which clap cannot do by itself.
pub(crate) fn with_main_commands_first(program: Command) -> Command {
    let (heading, name) = (
        *program.get_styles().get_header(),
        *program.get_styles().get_literal(),
    );
    let row = |command: &Command| {
        let about = command.get_about().unwrap_or_default();
        format!("  {name}{:13}{name:#}{about}\n", command.get_name())
    };
    let rows = Vec::from_iter(program.get_subcommands().map(row));
    let section =
        |title: &str, rows: &[String]| format!("{heading}{title}:{heading:#}\n{}\n", rows.concat());
    let template = [
        "{about}\n\n{usage-heading} {usage}\n\n".into(),
        section("Commands", &rows[..MAIN]),
        section("More commands", &rows[MAIN..]),
        format!("{heading}Options:{heading:#}\n{{options}}{{after-help}}"),
    ];
    program.help_template(template.concat())
}
