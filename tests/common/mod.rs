//! What the test binaries share. Each takes it in with `#[path = "../common/mod.rs"] mod common;`.
#![allow(dead_code, reason = "no binary uses all of it")]

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use serde_json::Value;
use shaderlens::gpu::Gpu;

/// One device for all tests of a binary, so that each shader is compiled once.
pub fn gpu() -> &'static Gpu {
    static GPU: LazyLock<Gpu> =
        LazyLock::new(|| shaderlens::block_on(Gpu::new()).expect("tests need a GPU driver"));
    &GPU
}

/// An empty folder under `target/tmp`. Give each test its own `name`.
pub fn scratch(name: &str) -> PathBuf {
    let folder = Path::new("target/tmp").join(env!("CARGO_CRATE_NAME")).join(name);
    std::fs::remove_dir_all(&folder).ok();
    std::fs::create_dir_all(&folder).unwrap();
    folder
}

/// Runs Python with `scripts/` on its path, and returns what it printed.
pub fn python(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> String {
    let program = std::env::var_os("PYTHON").unwrap_or("python3".into());
    let output =
        Command::new(program).args(args).env("PYTHONPATH", "scripts").output().expect("tests need Python");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// Draws scenes of `kind` in a scratch folder, and returns each picture's path and truth.
pub fn scenes(name: &str, kind: &str, args: &[&str]) -> Vec<(PathBuf, Value)> {
    let folder = scratch(name);
    python(["-m", "scenes", kind, folder.to_str().unwrap()].iter().chain(args));
    truth(&folder)
}

/// Each picture's path and truth, from a folder's `truth.jsonl`.
pub fn truth(folder: &Path) -> Vec<(PathBuf, Value)> {
    let lines = json_lines(&std::fs::read(folder.join("truth.jsonl")).unwrap());
    lines.into_iter().map(|truth| (folder.join(truth["file"].as_str().unwrap()), truth)).collect()
}

/// One value from each line.
pub fn json_lines(text: &[u8]) -> Vec<Value> {
    serde_json::Deserializer::from_slice(text).into_iter().map(Result::unwrap).collect()
}

/// Runs the `shaderlens` command.
pub fn shaderlens(args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
    Command::new(env!("CARGO_BIN_EXE_shaderlens")).args(args).output().unwrap()
}

/// What `lens` finds in a picture file.
#[cfg(feature = "vision")]
pub fn detect(lens: &shaderlens::Lens, path: &Path) -> shaderlens::Detection {
    use shaderlens::gpu::{Layout, Picture};
    let image = image::open(path).unwrap().into_rgb8();
    let picture = Picture::new(image.width(), image.height(), Layout::Rgb, &image).unwrap();
    shaderlens::block_on(lens.detect(&picture)).unwrap()
}
