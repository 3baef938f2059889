//! The folder of a contest: the packages in it, and how far their links may lead.

use std::os::unix::fs::symlink;

use crate::desk::{Desk, has};
use crate::packages::{NEW_FORMAT, doubling};

/// The package `c/day/p`, whose first input is a link to this file of the desk.
fn linked_to(target: &str) -> Desk {
    let desk = doubling(NEW_FORMAT);
    desk.write(target, "1\n")
        .shell("mkdir -p c/day && mv p c/day")
        .exits(0);
    let input = desk.path("c/day/p/data/sample/1.in");
    std::fs::remove_file(&input).unwrap();
    symlink(format!("../../../../../{target}"), input).unwrap();
    desk
}

#[test]
fn a_link_may_lead_anywhere_in_a_folder_that_is_named_or_marked() {
    let desk = linked_to("c/shared/one.txt");
    desk.run("verify c").exits(0).says("p  sound");
    desk.run("verify c/day/p")
        .exits(2)
        .says("1.in links to a place outside");
    desk.write("c/contest.yaml", "");
    desk.run("export c/day/p out").exits(0);
    assert_eq!(desk.read("out/data/sample/1.in"), "1\n");
}

#[test]
fn a_link_never_leads_to_a_hidden_file_or_out_of_the_contest() {
    for (target, why) in [
        ("c/.keys/one.txt", "a hidden file"),
        ("one.txt", "a place outside"),
    ] {
        linked_to(target).run("verify c").exits(2).says(why);
    }
}

#[test]
fn a_git_work_tree_is_the_contest_of_the_packages_that_it_tracks() {
    if has(&["git"]) {
        let desk = linked_to("c/shared/one.txt");
        desk.shell("git init -q c").exits(0);
        desk.run("verify c/day/p").exits(2).says("a place outside");
        desk.shell("git -C c add .").exits(0);
        desk.run("verify c/day/p").exits(0);
    }
}
