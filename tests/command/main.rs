//! What the commands share: the files that they read, what they print, and the files that they must not harm.
#![cfg(all(
    feature = "cli",
    feature = "barcodes",
    feature = "markers",
    feature = "toolkit",
    feature = "synth"
))]

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "lines")]
mod bench;
mod printing;
mod reading;
mod writing;

use std::fs::File;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;

/// A test's own folder, in which commands run.
struct Folder(PathBuf);

struct Ran {
    succeeded: bool,
    printed: String,
    complaints: String,
}

impl Folder {
    fn empty() -> Self {
        Self(common::scratch(&std::thread::current().name().unwrap().replace("::", "-")))
    }

    /// With one set of `documents.py`.
    fn with(set: &str) -> Self {
        let folder = Self::empty();
        common::python(["tests/command/documents.py", set, folder.0.to_str().unwrap()]);
        folder
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.0.join(name)).unwrap()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    /// `line` is the words of a command, and may end in `< FILE`.
    fn run(&self, line: &str) -> Ran {
        let (words, input) = match line.split_once(" < ") {
            Some((words, name)) => (words, File::open(self.0.join(name)).unwrap().into()),
            None => (line, Stdio::null()),
        };
        let mut command = Command::new(env!("CARGO_BIN_EXE_shaderlens"));
        let output = command.args(words.split(' ')).current_dir(&self.0).stdin(input).output().unwrap();
        let [printed, complaints] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Ran { succeeded: output.status.success(), printed, complaints }
    }
}

impl Ran {
    #[track_caller]
    fn ok(self) -> Self {
        assert!(self.succeeded, "{}", self.complaints);
        self
    }

    #[track_caller]
    fn failed_with(self, messages: &[&str]) -> Self {
        assert!(!self.succeeded, "{}", self.printed);
        for message in messages {
            assert!(self.complaints.contains(message), "no \"{message}\" in {}", self.complaints);
        }
        self
    }

    fn json(&self) -> Vec<Value> {
        common::json_lines(self.printed.as_bytes())
    }
}
