//! The build script. Cargo notices when an embedded file changes, but not when one is added.

fn main() {
    println!("cargo::rerun-if-changed=src/browser");
    println!("cargo::rerun-if-changed=src/course");
}
