//! Compiles the web process extension, which the library carries inside it. Cargo cannot depend on a `cdylib`.

use std::env;
use std::process::Command;

const SOURCE: &str = "../extension/src";

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    let variable = |name| env::var(name).expect("cargo sets it");
    let status = Command::new(variable("RUSTC"))
        .args([&format!("{SOURCE}/lib.rs"), "-o", &format!("{}/extension.so", variable("OUT_DIR"))])
        .args(["--target", &variable("TARGET"), "--edition=2024", "--crate-type=cdylib"])
        .args(["-Copt-level=s", "-Cpanic=abort", "-Cstrip=symbols"])
        .args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")))
        .status();
    assert!(status.expect("cannot run rustc").success(), "cannot compile the web process extension");
}
