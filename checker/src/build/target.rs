//! Fits a compile command to the system that the compiler builds for.
//!
//! On Linux a stack gets its size when a run starts. On macOS and Windows only the linker can set it.

use super::Context;
use super::flags::ask_once;
use crate::config::{Family, Language};
use crate::toolchain::plain_name;

/// 512 MiB, which is the most that Apple's linker takes. A 32-bit program gets half of that.
const STACK: u64 = 512 << 20;
const SANITIZERS: &str = "-fsanitize=address,undefined";

/// Adds the flags that the target needs. They come first, so that those of the user's own count.
pub(super) fn adapt(context: &Context, language: &mut Language) {
    let Some(triple) = triple(context, language) else {
        return;
    };
    let flags = link_flags(&triple, language.family == Family::Rust);
    language.compile.splice(1..1, flags);
    if !language.family.is_c() || !is_mingw(&triple) {
        return;
    }
    // A static program cannot load another MinGW's DLL from PATH. Without FOR_LINUX, testlib wants CR LF.
    language
        .compile
        .splice(1..1, ["-static", "-DFOR_LINUX"].map(String::from));
    // MinGW has no libraries for the sanitizers. These checks need none, and name no line.
    if let Some(place) = language.compile.iter().position(|word| word == SANITIZERS) {
        let traps = ["-fsanitize=undefined", "-fsanitize-undefined-trap-on-error"];
        language
            .compile
            .splice(place..=place, traps.map(String::from));
    }
}

/// Such as `x86_64-w64-mingw32`. None unless the command starts GCC, Clang or rustc.
fn triple(context: &Context, language: &Language) -> Option<String> {
    let name = language.compile.first()?;
    let question = match plain_name(name) {
        "rustc" => "-vV",
        plain
            if language.family.is_c()
                && ["cc", "++", "clang"].iter().any(|end| plain.ends_with(end)) =>
        {
            "-dumpmachine"
        }
        _ => return None,
    };
    let answer = ask_once(context, &context.toolchains.find(name).ok()?, &[question]).ok()?;
    let host = answer.lines().find_map(|line| line.strip_prefix("host: "));
    Some(host.unwrap_or(&answer).trim().to_owned())
}

fn is_mingw(triple: &str) -> bool {
    ["mingw", "windows-gnu", "cygwin", "msys"]
        .iter()
        .any(|part| triple.contains(part))
}

fn link_flags(triple: &str, is_rust: bool) -> Option<String> {
    let processor = triple.split('-').next()?;
    let stack = if processor.contains("64") {
        STACK
    } else {
        STACK / 2
    };
    let flag = if triple.contains("apple") {
        format!("-Wl,-stack_size,{stack:#x}")
    } else if is_mingw(triple) {
        format!("-Wl,--stack,{stack}")
    } else if triple.contains("msvc") {
        // rustc starts Microsoft's linker itself.
        format!("{}/STACK:{stack}", if is_rust { "" } else { "-Wl," })
    } else {
        return None;
    };
    Some(if is_rust {
        format!("-Clink-arg={flag}")
    } else {
        flag
    })
}

#[cfg(test)]
mod tests {
    use super::link_flags;

    #[test]
    fn each_linker_is_asked_for_a_stack_in_its_own_words() {
        for (triple, is_rust, flag) in [
            (
                "arm64-apple-darwin24.1.0",
                false,
                "-Wl,-stack_size,0x20000000",
            ),
            ("i686-w64-mingw32", false, "-Wl,--stack,268435456"),
            (
                "x86_64-pc-windows-gnu",
                true,
                "-Clink-arg=-Wl,--stack,536870912",
            ),
            (
                "x86_64-pc-windows-msvc",
                true,
                "-Clink-arg=/STACK:536870912",
            ),
            ("x86_64-linux-gnu", false, ""),
        ] {
            assert_eq!(link_flags(triple, is_rust).unwrap_or_default(), flag);
        }
    }
}
