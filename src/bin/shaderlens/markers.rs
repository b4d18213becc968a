//! `shaderlens markers`.

use std::str::FromStr;

use shaderlens::Detection;
use shaderlens::glam::UVec2;
use shaderlens::markers::{
    Board, Charuco, Dictionary, Family, FocalSource, Grid, Intrinsics, Metres, Options, Pattern,
    PatternRatio, Pose, Positive, Rotation, Wanted,
};

use crate::Result;
use crate::files::Files;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("camera").args(["intrinsics", "calibration"]))]
pub struct Args {
    #[command(flatten)]
    files: Files,
    /// The families to look for, such as aruco_4x4_50 or apriltag_36h11, or .json files with dictionaries of
    /// your own [default: ten common ones]
    #[arg(long, value_delimiter = ',', value_name = "F,F", value_parser = family)]
    family: Vec<Family>,
    /// ARToolKit pictures to look for as well; they get ids from 0
    #[arg(long, value_delimiter = ',', value_name = "A.patt,B.patt", value_parser = pattern)]
    pattern: Vec<Pattern>,
    /// The side of those pictures over that of the black square
    #[arg(long, value_name = "RATIO", value_parser = checked::<f32, PatternRatio>, default_value = "0.5")]
    pattern_ratio: PatternRatio,
    /// Report markers that are seen in a mirror or from behind
    #[arg(long, value_enum, default_value_t, num_args = 0..=1, require_equals = true, default_missing_value = "also")]
    mirrored: Wanted,
    /// Read white-on-black markers
    #[arg(long, value_enum, default_value_t, num_args = 0..=1, require_equals = true, default_missing_value = "also")]
    inverted: Wanted,
    /// A calibration file from `calibrate`, OpenCV or ROS [default: estimate the focal length]
    #[arg(long, value_name = "FILE", value_parser = calibration)]
    calibration: Option<Intrinsics>,
    /// The camera's calibration in pixels, as OpenCV gives it, and the size of the pictures that it is for
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "fx,fy,cx,cy[,WIDTH,HEIGHT]",
        allow_hyphen_values = true
    )]
    intrinsics: Option<Vec<f64>>,
    /// OpenCV's distortion coefficients: 4, 5, 8, 12 or 14 of them
    #[arg(
        long,
        value_delimiter = ',',
        value_name = "k1,k2,p1,p2",
        allow_hyphen_values = true,
        requires = "intrinsics",
        conflicts_with = "calibration"
    )]
    distortion: Vec<f64>,
    /// How far the pictures are turned clockwise from the calibrated ones
    #[arg(long, value_name = "DEGREES", value_parser = checked::<i32, Rotation>, requires = "camera", allow_hyphen_values = true)]
    rotation: Option<Rotation>,
    /// How far the camera has zoomed in since it was calibrated
    #[arg(long, value_name = "FACTOR", value_parser = checked::<f64, Positive>, requires = "camera")]
    zoom: Option<Positive>,
    /// The focal length on 35 mm film, where the estimate starts [default: from EXIF]
    #[arg(long, value_name = "MM", value_parser = checked::<f64, Positive>, conflicts_with = "camera")]
    focal_length_35mm: Option<Positive>,
    /// The side of the square
    #[arg(long, value_name = "METRES", value_parser = metres, default_value = "0.05")]
    size: Metres,
    #[command(flatten)]
    layout: BoardArgs,
}

/// How the markers of the first family lie on a board.
#[derive(clap::Args)]
pub struct BoardArgs {
    /// A grid of markers of the first family, as `sheet` prints and describes it
    #[arg(long, value_name = "COLUMNS,ROWS,GAP[,FIRST_ID]", value_parser = grid, requires = "family")]
    board: Option<Grid>,
    /// A ChArUco board with markers of the first family, by its squares
    #[arg(long, value_name = "COLUMNS,ROWS,SQUARE[,FIRST_ID]", value_parser = charuco, requires = "family", conflicts_with = "board")]
    charuco: Option<Charuco>,
    /// That board is from OpenCV before 4.6
    #[arg(long, requires = "charuco")]
    legacy: bool,
}

impl BoardArgs {
    pub fn of(&self, family: Family) -> Option<Board> {
        let charuco = self.charuco.map(|charuco| Charuco { legacy: self.legacy, ..charuco });
        (self.board.is_some() || charuco.is_some()).then(|| Board {
            family,
            grid: self.board,
            charuco,
            markers: Vec::new(),
        })
    }
}

pub fn run(args: Args) -> Result {
    let Args {
        pattern: patterns,
        pattern_ratio,
        mirrored,
        inverted,
        rotation,
        zoom,
        focal_length_35mm,
        size,
        ..
    } = args;
    let intrinsics = args
        .intrinsics
        .map(|numbers| intrinsics(&numbers, &args.distortion))
        .transpose()?
        .or(args.calibration);
    let board = args.family.first().and_then(|&family| args.layout.of(family));
    let families = if args.family.is_empty() { Family::all().collect() } else { args.family };
    let options = Options {
        families,
        patterns,
        pattern_ratio,
        mirrored,
        inverted,
        size,
        intrinsics,
        focal_length_35mm,
        zoom,
        rotation,
        board,
    };
    options.check()?;
    args.files.search_each(
        shaderlens::Options { markers: Some(options), ..Default::default() },
        add_exif,
        describe,
    )
}

fn add_exif(options: &mut shaderlens::Options, file: &[u8]) {
    if let Some(options) = &mut options.markers {
        options.focal_length_35mm =
            options.focal_length_35mm.or_else(|| shaderlens::markers::focal_length_35mm(file));
    }
}

fn intrinsics(numbers: &[f64], distortion: &[f64]) -> Result<Intrinsics> {
    Ok(match *numbers {
        [fx, fy, cx, cy] => Intrinsics::new([fx, fy, cx, cy], distortion)?,
        [_, _, _, _, width, height] if [width, height].iter().any(|&side| f64::from(side as u32) != side) => {
            return Err("the width and height of --intrinsics are whole numbers of pixels".into());
        }
        [fx, fy, cx, cy, width, height] => Intrinsics::new([fx, fy, cx, cy], distortion)?
            .measured_on(UVec2::new(width as u32, height as u32))?,
        _ => {
            return Err(
                "--intrinsics takes four numbers, fx,fy,cx,cy, or those and a width and a height".into()
            );
        }
    })
}

fn describe(found: &Detection) -> Vec<String> {
    let is_guessed = found.focal_length.is_some_and(|focal| focal.source == FocalSource::Guessed);
    let doubt = if is_guessed { " (rough: the focal length is a guess)" } else { "" };
    let distance = |pose: Option<Pose>| {
        pose.map_or_else(String::new, |pose| format!(", {:.3} m away{doubt}", pose.translation.length()))
    };
    let markers = found.markers.iter().map(|marker| {
        let (centre, hand) = (marker.corners.center(), if marker.mirrored { " (mirrored)" } else { "" });
        format!(
            "{} {}{hand} at {:.0},{:.0}{}",
            marker.family,
            marker.id,
            centre.x,
            centre.y,
            distance(marker.pose)
        )
    });
    markers.chain(found.board.map(|pose| format!("board{}", distance(Some(pose))))).collect()
}

/// The error type that clap wants of a value parser.
type Failure = Box<dyn std::error::Error + Send + Sync>;
type Parsed<T> = std::result::Result<T, Failure>;

fn checked<Number: FromStr<Err: Into<Failure>>, T: TryFrom<Number, Error: Into<Failure>>>(
    text: &str,
) -> Parsed<T> {
    T::try_from(text.parse().map_err(Into::into)?).map_err(Into::into)
}

pub fn metres(text: &str) -> Parsed<Metres> {
    checked::<f64, _>(text)
}

pub fn family(text: &str) -> Parsed<Family> {
    if !text.ends_with(".json") {
        return Ok(text.parse()?);
    }
    let dictionary: Dictionary =
        serde_json::from_str(std::fs::read_to_string(text)?.trim_start_matches('\u{feff}'))?;
    Ok(Family::try_from(&dictionary)?)
}

fn pattern(path: &str) -> Parsed<Pattern> {
    Ok(std::fs::read_to_string(path)?.parse()?)
}

fn calibration(path: &str) -> Parsed<Intrinsics> {
    Ok(Intrinsics::from_opencv(&std::fs::read_to_string(path)?)?)
}

fn grid(text: &str) -> Parsed<Grid> {
    let (columns, rows, gap, first_id) = match text.split(',').collect::<Vec<_>>()[..] {
        [columns, rows, gap] => (columns, rows, gap, "0"),
        [columns, rows, gap, first_id] => (columns, rows, gap, first_id),
        _ => {
            return Err("expected columns, rows, a length in metres and, if it is not 0, the first id".into());
        }
    };
    Ok(Grid {
        columns: columns.parse()?,
        rows: rows.parse()?,
        gap: metres(gap)?,
        first_id: first_id.parse()?,
    })
}

fn charuco(text: &str) -> Parsed<Charuco> {
    let Grid { columns, rows, gap: square, first_id } = grid(text)?;
    Ok(Charuco { columns: columns.try_into()?, rows: rows.try_into()?, square, first_id, legacy: false })
}
