//! The manual's command lines.

use std::path::Path;
use std::process::Command;

use crate::SAMPLE;
use crate::common::scratch;

/// Those of `shaderlens bench` take minutes, and `tests/command` runs a part of it. A calibration needs views of
/// a board, which `tests/markers` draws for it.
#[test]
fn every_command_in_the_docs_runs() {
    let folder = scratch("docs");
    std::fs::write(folder.join("mine.wgsl"), "fn pixel(color: vec4f) -> vec4f { return color; }").unwrap();
    std::fs::create_dir(folder.join("inbox")).unwrap();
    std::fs::copy(SAMPLE, folder.join("inbox/shelf.jpg")).unwrap();
    let program = Path::new(env!("CARGO_BIN_EXE_shaderlens")).parent().unwrap();
    let path = format!("{}:{}", program.display(), std::env::var("PATH").unwrap());

    let pages = std::fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let manual: String = (pages.filter(|page| page.extension() == Some("md".as_ref())))
        .map(|page| std::fs::read_to_string(page).unwrap())
        .collect();
    let blocks = manual.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let is_run_elsewhere = |rest: &str| rest.starts_with("bench") || rest.contains("camera.yml");
    let is_ours = |line: &&str| line.strip_prefix("shaderlens ").is_some_and(|rest| !is_run_elsewhere(rest));
    let commands: Vec<_> = blocks.flat_map(str::lines).filter(is_ours).collect();
    assert!(commands.len() >= 10);
    for command in commands {
        if let Some(input) = command.split(' ').find(|word| word.ends_with(".jpg") && !word.contains('*')) {
            std::fs::copy(SAMPLE, folder.join(input)).unwrap();
        }
        let run = Command::new("sh").args(["-c", command]).current_dir(&folder).env("PATH", &path).output();
        let run = run.unwrap();
        assert!(run.status.success(), "{command}: {}", String::from_utf8_lossy(&run.stderr));
    }
}
