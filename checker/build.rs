//! Compiles the fork shim to an object file, which the crate embeds and links into native programs.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/sys/linux/shim.rs");
    println!("cargo::rerun-if-changed=src/sys/linux/protocol.rs");
    println!("cargo::rerun-if-changed=src/sys/crash_notes.rs");
    let variable = |name| env::var(name).expect("cargo sets it for build scripts");
    if variable("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    let object = PathBuf::from(variable("OUT_DIR")).join("shim.o");
    let status = Command::new(variable("RUSTC"))
        .args(["src/sys/linux/shim.rs", "--crate-type=lib", "--emit=obj"])
        .args(["--edition=2024", "--target", &variable("TARGET")])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Ccodegen-units=1"])
        .args(["-Crelocation-model=pic", "-o"])
        .arg(object)
        .status()
        .expect("rustc starts");
    assert!(status.success(), "the fork shim did not compile");
}
