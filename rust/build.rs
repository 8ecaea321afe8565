//! Compiles the C library, as `lib/build.mk` says.

use std::{env, fs, io, path::Path};

/// The words that `lib/build.mk` gives to a name.
fn words<'a>(recipe: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    let line = recipe.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(" = "));
    line.unwrap_or_else(|| panic!("lib/build.mk lacks {name}")).split_whitespace()
}

fn main() -> io::Result<()> {
    let lib = Path::new("../lib");
    println!("cargo::rerun-if-changed=../lib");
    println!("cargo::rerun-if-changed=../crypto_nike");
    let recipe = fs::read_to_string(lib.join("build.mk"))?;

    // The same code in every profile: this is the build whose timing is tested.
    let mut build = cc::Build::new();
    build.files(words(&recipe, "LIBRARY_SOURCES").map(|name| lib.join(name)));
    build.debug(false).force_frame_pointer(false);
    for flag in words(&recipe, "LIBRARY_FLAGS") {
        // cc spells these two as the compiler wants them.
        match (flag.strip_prefix("-std="), flag.strip_prefix("-O")) {
            (Some(standard), _) => build.std(standard),
            (_, Some(level)) => build.opt_level_str(level),
            _ => build.flag(flag),
        };
    }
    build.compile("foreshore");

    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        println!("cargo::rustc-link-lib=bcrypt");
    }
    Ok(())
}
