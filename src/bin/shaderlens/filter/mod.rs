//! `shaderlens filter`.

mod encode;
mod metadata;
mod save;

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use image::DynamicImage;
use serde_json::{Map, Value, json};
use shaderlens::block_on;
use shaderlens::filters::{Chain, Harris, Operator, Parameter, Region, Toolkit, Way};
use shaderlens::gpu::{Image, metered};
use shaderlens::picture_file::with_8_bits;

use self::save::Target;
use crate::terminal::{complain, escape_controls};
use crate::{Result, pages, picture};

/// More than any parameter takes, so what is cut off here is refused anyway.
const MAX_FILE_BYTES: u64 = 1 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// Operators in order, such as 'gray | gaussian sigma=2 | sobel'. `wgsl code=@FILE` reads a file
    #[arg(required_unless_present = "list")]
    chain: Option<String>,
    /// A picture: JPEG, PNG, WebP, GIF, BMP, TIFF or PDF, or - for standard input
    #[arg(required_unless_present = "list", value_name = "IN")]
    input: Option<PathBuf>,
    /// Where to save the result, in the format that the extension names
    #[arg(required_unless_present_any = ["list", "json", "histogram", "corners", "blobs", "explain"], value_name = "OUT")]
    output: Option<PathBuf>,
    /// Print the table of operators, as Markdown
    #[arg(long, exclusive = true)]
    list: bool,
    /// Filter only a rectangle 'x,y,width,height' or a polygon 'x,y;x,y;x,y'
    #[arg(long, allow_hyphen_values = true)]
    region: Option<Region>,
    /// Take these ways where an operator has them: direct, separable, scatter, gather, compute
    #[arg(long, value_delimiter = ',')]
    way: Vec<Way>,
    /// Print a line of JSON with the result's size and cost
    #[arg(long)]
    json: bool,
    /// Add to that line: each operator's ways, timed on this picture
    #[arg(long)]
    explain: bool,
    /// Add to that line: the result's histogram
    #[arg(long)]
    histogram: bool,
    /// Add to that line: the result's Harris corners
    #[arg(long)]
    corners: bool,
    /// Add to that line: the result's bright blobs of at least this many pixels
    #[arg(long, value_name = "AREA")]
    blobs: Option<u32>,
}

pub fn run(args: Args) -> Result {
    let (Some(text), Some(input)) = (&args.chain, &args.input) else {
        return Ok(std::io::stdout().write_all(table().as_bytes())?);
    };
    let chain = with_files_read(&text.parse()?)?;
    chain.check()?;
    let chain = args.region.iter().cloned().fold(chain, Chain::within);
    let mut output = args.output.as_deref().map(Target::at).transpose()?;
    let source = load(input, output.as_mut()).map_err(|error| in_file(input, error))?;
    let (width, height) = (source.width(), source.height());
    if args.region.as_ref().is_some_and(|region| region.misses([width, height].into())) {
        return Err(in_file(input, format!("--region covers none of its {width}×{height} pixels")).into());
    }
    let toolkit = block_on(Toolkit::new())?;
    toolkit.prefer(&args.way);

    let mut report = Map::new();
    let (outcome, cost) = block_on(metered(async {
        let pixels = picture::pixels(&source)?;
        if output.is_some() && !(args.explain || args.histogram || args.corners || args.blobs.is_some()) {
            let filtered = toolkit.filter(&chain, &pixels).await?;
            return Ok((filtered.size(), Some(filtered)));
        }
        let image = toolkit.gpu().upload(&pixels).map_err(|error| in_file(input, error))?;
        if args.explain {
            report.insert("ways".into(), json!(toolkit.explain(&chain, &image).await?));
        }
        let result = toolkit.apply(&chain, &image).await?;
        measure(&args, &toolkit, &result, &mut report).await?;
        let size = result.size();
        Result::Ok((size, if output.is_some() { Some(toolkit.read(result).await?) } else { None }))
    }));
    let (size, filtered) = outcome?;
    if let Some((output, filtered)) = output.zip(filtered) {
        output.save(&filtered)?;
    }
    if args.json || !report.is_empty() {
        let ms = |duration: std::time::Duration| duration.as_secs_f64() * 1e3;
        let timing = json!({
            "total_ms": ms(cost.total), "cpu_ms": ms(cost.cpu), "readback_bytes": cost.readback_bytes,
            "passes": cost.passes, "fragments": cost.fragments,
        });
        let facts =
            [("file", json!(input.to_string_lossy())), ("width", json!(size.x)), ("height", json!(size.y))];
        let more = [("backend", json!(toolkit.gpu().backend())), ("timing", timing)];
        report.extend(facts.into_iter().chain(more).map(|(name, value)| (name.to_owned(), value)));
        writeln!(std::io::stdout(), "{}", escape_controls(&Value::Object(report).to_string()))?;
    }
    Ok(())
}

/// The first picture of `input`, with 8 bits to a channel.
fn load(input: &Path, output: Option<&mut Target>) -> Result<DynamicImage> {
    let file = picture::read(input)?.into();
    let (image, has_more_pages) = pages::first(&file)?;
    if let Some(output) = output.filter(|output| output.replaces(input)) {
        output.inherit(file, &image, has_more_pages)?;
    } else if has_more_pages {
        complain(&in_file(input, "only its first page or frame is filtered"));
    }
    Ok(with_8_bits(image))
}

/// Adds the measurements that were asked for to `report`.
async fn measure(args: &Args, toolkit: &Toolkit, result: &Image, report: &mut Map<String, Value>) -> Result {
    if args.histogram {
        let channels = toolkit.histogram(result).await?;
        report.insert("histogram".into(), channels.iter().map(|counts| json!(counts[..])).collect());
    }
    if args.corners {
        report.insert("corners".into(), json!(toolkit.corners(result, Harris::default()).await?));
    }
    if let Some(min_area) = args.blobs {
        report.insert("blobs".into(), json!(toolkit.blobs(result, min_area).await?));
    }
    Ok(())
}

/// `chain`, with each value that is written `@FILE` replaced by that file's text.
fn with_files_read(chain: &Chain) -> Result<Chain> {
    let read = |(name, value): &(String, String)| match value.strip_prefix('@').map(Path::new) {
        Some(path) => File::open(path)
            .and_then(|file| std::io::read_to_string(file.take(MAX_FILE_BYTES)))
            .map(|text| (name.clone(), text))
            .map_err(|error| in_file(path, error)),
        None => Ok((name.clone(), value.clone())),
    };
    chain.calls().iter().try_fold(Chain::new(), |chain, (operator, arguments)| {
        Ok(chain.then(operator, arguments.iter().map(read).collect::<std::result::Result<_, _>>()?))
    })
}

fn in_file(path: &Path, error: impl std::fmt::Display) -> String {
    format!("{}: {error}", path.display())
}

/// The manual's table.
fn table() -> String {
    let parameter = |Parameter { name, doc, default, allowed }: &Parameter| {
        let default = if default.contains(char::is_whitespace) { "…" } else { default };
        format!("`{name}={default}` ({allowed}): {doc}")
    };
    let mut table = String::from(
        "| operator | what it does | parameters and their defaults | OpenCV |\n| --- | --- | --- | --- |\n",
    );
    let mut last_group = "";
    for Operator { name, group, doc, opencv, parameters, .. } in Operator::all() {
        if std::mem::replace(&mut last_group, group) != *group {
            table += &format!("| **{group}** | | | |\n");
        }
        let parameters = parameters.iter().map(parameter).collect::<Vec<_>>().join("<br>");
        table += &format!("| `{name}` | {doc} | {parameters} | {opencv} |\n");
    }
    table
}
