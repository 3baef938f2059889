//! Compiles the shim, which the crate embeds: an object file for native programs, and a library for
//! Python. Also compiles the tracer.

use std::env;
use std::path::PathBuf;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/sys/linux/shim");
    println!("cargo::rerun-if-changed=src/sys/linux/protocol.rs");
    println!("cargo::rerun-if-changed=src/sys/crash_notes.rs");
    println!("cargo::rerun-if-changed=src/sys/linux/tracer.rs");
    if variable("CARGO_CFG_TARGET_OS") != "linux" {
        return;
    }
    let object = ["--crate-type=lib", "--emit=obj"];
    compile("shim/mod.rs", "shim.o", &object);
    if variable("CARGO_CFG_TARGET_ARCH") == "x86_64" {
        compile("tracer.rs", "tracer.o", &object);
    }
    let linker = env::var("RUSTC_LINKER").unwrap_or("cc".into());
    compile(
        "shim/mod.rs",
        "shim.so",
        &[
            "--crate-type=cdylib",
            "--cfg=library",
            "-Cstrip=symbols",
            "-Ctarget-feature=-crt-static",
            "-Clink-arg=-nostartfiles",
            &format!("-Clinker={linker}"),
        ],
    );
}

fn variable(name: &str) -> String {
    env::var(name).expect("cargo sets it for build scripts")
}

fn compile(source: &str, file: &str, flags: &[&str]) {
    let status = Command::new(variable("RUSTC"))
        .args([
            &format!("src/sys/linux/{source}"),
            "--crate-name=hackwood_shim",
        ])
        .args(["--edition=2024", "--target", &variable("TARGET")])
        .args(["-Copt-level=2", "-Cpanic=abort", "-Ccodegen-units=1"])
        .args(flags)
        .args(["-Crelocation-model=pic", "-o"])
        .arg(PathBuf::from(variable("OUT_DIR")).join(file))
        .status()
        .expect("rustc starts");
    assert!(status.success(), "{file} did not compile");
}
