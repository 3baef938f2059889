//! `completions`.

use crate::desk::Desk;

#[test]
fn bash_completes_commands_and_flags() {
    let complete = |words: &str| {
        Desk::new().shell(&format!(
            r#"source <(hackwood completions bash); COMP_WORDS=({words}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
            _hackwood hackwood "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"; echo "${{COMPREPLY[@]}}""#
        ))
    };
    assert_eq!(complete("hackwood str").stdout, "stress\n");
    assert_eq!(complete("hackwood test --wat").stdout, "--watch\n");
}

#[test]
fn an_unknown_shell_is_told_the_known_ones() {
    let desk = Desk::new();
    desk.run("completions zsh")
        .exits(0)
        .says("#compdef hackwood");
    desk.run("completions csh").exits(2).says("fish");
}
