//! `shaderlens calibrate`.

use std::io::Write;
use std::path::{Path, PathBuf};

use shaderlens::markers::{BoardView, Family, Metres, Options, Paper, Sheet, calibrate};
use shaderlens::{Detection, Lens, block_on};

use crate::markers::{BoardArgs, family, metres};
use crate::output::{Kind, Output};
use crate::terminal::complain;
use crate::{Result, picture};

const YAML: Kind = Kind { extensions: &["yml", "yaml"], begins: |head| head.starts_with(b"%YAML") };

#[derive(clap::Args)]
pub struct Args {
    /// Three or more pictures from one camera, with the board leaning another way in each
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The file to write, in OpenCV's YAML [default: standard output]
    #[arg(long, short, value_name = "OUT.yml")]
    out: Option<PathBuf>,
    /// The markers' family [default: apriltag_36h11]
    #[arg(long, value_name = "F", value_parser = family)]
    family: Option<Family>,
    /// The side of each marker's square
    #[arg(long, value_name = "METRES", value_parser = metres, default_value = "0.05")]
    size: Metres,
    /// Without --board or --charuco, the board is a full `sheet` on this paper
    #[arg(long, value_enum, default_value_t, conflicts_with_all = ["board", "charuco"])]
    paper: Paper,
    #[command(flatten)]
    layout: BoardArgs,
}

pub fn run(Args { files, out, family, size, paper, layout }: Args) -> Result {
    let out = out.map(|path| Output::at(&path, &YAML)).transpose()?;
    let family = family.map_or_else(|| "apriltag_36h11".parse(), Ok)?;
    let board = layout
        .of(family)
        .map_or_else(|| Sheet { family, size, first_id: 0, count: None, paper }.board(), Ok)?;
    let options = Options { families: vec![family], size, board: Some(board.clone()), ..Default::default() };
    options.check()?;
    let lens = block_on(Lens::new(shaderlens::Options { markers: Some(options), ..Default::default() }))?;
    let mut views = Vec::new();
    for path in &files {
        let Detection { width, height, markers, charuco_corners, board, .. } =
            search(&lens, path).map_err(|error| format!("{}: {error}", path.display()))?;
        if board.is_none() {
            complain(&format!("{}: the board is not in view", path.display()));
        }
        views.push(BoardView { width, height, markers, charuco_corners });
    }
    let found = calibrate(&views, &board, size)?;
    let text = found.intrinsics.to_opencv() + &format!("avg_reprojection_error: {:e}\n", found.error_px);
    match out {
        Some(out) => out.write(text.as_bytes())?,
        None => std::io::stdout().write_all(text.as_bytes())?,
    }
    let (focal_px, percent) = (found.intrinsics.pinhole()[0], 100.0 * found.uncertainty);
    eprintln!(
        "{} views: focal length {focal_px:.1} px ± {percent:.2}%, reprojection error {:.3} px",
        found.views, found.error_px
    );
    Ok(())
}

fn search(lens: &Lens, path: &Path) -> Result<Detection> {
    Ok(block_on(lens.detect(&picture::pixels(&picture::load(path)?)?))?)
}
