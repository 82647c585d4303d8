//! Links the shared library, and puts its header and its versioned name beside it.

use std::error::Error;
use std::io::ErrorKind;
use std::path::PathBuf;
use std::{env, fs, os};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=crates/ffi/src");
    println!("cargo::rerun-if-changed=cbindgen.toml");
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or("cargo sets OUT_DIR")?);
    let profile_dir = out_dir.ancestors().nth(3).ok_or("OUT_DIR is <profile>/build/<package>/out")?;

    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(cbindgen::Config::from_file("cbindgen.toml")?)
        .with_src("crates/ffi/src/lib.rs")
        .generate()?
        .write(&mut header);
    let header = String::from_utf8(header)?.replace("char * ", "char *");
    fs::write(profile_dir.join("agent_dock.h"), &header)?;

    let major = header.lines().find_map(|line| line.strip_prefix("#define AD_ABI_VERSION_MAJOR "));
    let soname = format!("libagent_dock.so.{}", major.ok_or("the header has no ABI version")?);
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,{soname}");
    // The UI thread runs the library's code until the process ends, so `dlclose` must not unmap it.
    println!("cargo::rustc-link-arg-cdylib=-Wl,-z,nodelete");

    // A program linked against the build folder asks the loader for the soname.
    match os::unix::fs::symlink("libagent_dock.so", profile_dir.join(soname)) {
        Err(error) if error.kind() != ErrorKind::AlreadyExists => Err(error.into()),
        _ => Ok(()),
    }
}
