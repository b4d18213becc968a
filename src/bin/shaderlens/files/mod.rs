//! What `scan`, `markers` and `lines` share: every page of many files, searched on all cores and reported in order.

mod drawings;
mod inputs;
mod pool;
mod report;
mod spreadsheet;
mod video;

use std::path::PathBuf;
use std::sync::RwLock;

use image::DynamicImage;
use shaderlens::gpu::{Backend, Gpu};
use shaderlens::picture_file::{self, Kind};
use shaderlens::{Detection, Lens, Options, block_on};

use self::drawings::Drawings;
use self::inputs::Input;
use self::pool::Queue;
use self::report::{Report, Style};
use crate::pages::{self, Bytes, Decoded, Page};
use crate::picture::{self, Opened};
use crate::{Result, draw};

/// A software GPU keeps up to about this many cores busy with one picture's passes.
const SOFTWARE_GPU_CORES: usize = 4;

#[derive(clap::Args)]
pub struct Files {
    /// JPEG, PNG, WebP, GIF, BMP, TIFF, PDF or Y4M files, folders of them, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each picture, page or frame
    #[arg(long)]
    json: bool,
    /// Print one row of CSV for each result, safe to open in a spreadsheet
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Save each picture, with the results drawn on it, in this folder
    #[arg(long, value_name = "DIR")]
    draw: Option<PathBuf>,
    /// Draw PDF pages at this resolution [default: 300, or less for a page over 24 megapixels]
    #[arg(long, value_parser = clap::value_parser!(u16).range(10..=2400))]
    dpi: Option<u16>,
    /// Search this many pages at a time [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
}

/// What the search hands to the report, in the order of the files and their pages.
enum Step {
    Page(Place, std::result::Result<Box<Searched>, String>),
    /// The end of the input with this index, and why if it came early.
    End(usize, Option<String>),
    /// An input in a folder that proved to be no picture.
    Skipped,
}

#[derive(Clone, Copy)]
struct Place {
    input: usize,
    /// From 1. In a video, the frame.
    page: usize,
    is_one_of_many: bool,
    /// A frame's time in a video.
    seconds: Option<f64>,
}

struct Searched {
    found: Detection,
    /// A PNG, for `--draw`.
    drawing: Option<Vec<u8>>,
    damage: Option<&'static str>,
}

/// One run's search.
struct Search<'a> {
    files: &'a Files,
    /// Only lends its GPU: each file has a lens of its own.
    first_lens: Lens,
    options: Options,
    adapt: fn(&mut Options, &[u8]),
    /// Where one search takes every core by itself, pages share this to decode and hold it alone to search.
    /// Side by side they would be no sooner done, and each would report twice its time.
    cores: Option<RwLock<()>>,
}

impl Files {
    /// Searches every file. Without `--json` or `--csv`, prints the lines that `describe` gives for each page.
    pub fn search(&self, options: Options, describe: impl Fn(&Detection) -> Vec<String>) -> Result {
        self.search_each(options, |_, _| {}, describe)
    }

    /// Like [`search`](Self::search), with options that `adapt` fits to each file's bytes.
    pub fn search_each(
        &self,
        options: Options,
        adapt: fn(&mut Options, &[u8]),
        describe: impl Fn(&Detection) -> Vec<String>,
    ) -> Result {
        let drawings = self.draw.as_deref().map(Drawings::new).transpose()?;
        let inputs = inputs::list(&self.files, self.draw.as_deref());
        let style = match (self.json, self.csv) {
            (true, _) => Style::Json,
            (_, true) => Style::Csv(spreadsheet::Table::of(&options)),
            _ => Style::Plain,
        };
        let first_lens = block_on(Lens::new(options.clone()))?;
        let runs_passes = Lens::without_gpu(options.clone()).is_err();
        let fills_cores =
            runs_passes && first_lens.gpu().is_some_and(Gpu::is_software) && cores() <= SOFTWARE_GPU_CORES;
        let cores = (fills_cores && self.jobs.is_none()).then(RwLock::default);
        let search = Search { files: self, first_lens, options, adapt, cores };
        let mut report = Report::begin(&inputs, style, &describe, drawings)?;
        pool::in_order(
            self.jobs.map_or_else(|| search.threads(), usize::from),
            |queue| {
                inputs.iter().enumerate().try_for_each(|(index, input)| search.enqueue(index, input, queue))
            },
            |step| report.add(step),
        )?;
        report.finish()
    }
}

fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

impl Search<'_> {
    /// One for each core, except that OpenGL serves one thread at a time and gives up on those that wait long.
    fn threads(&self) -> usize {
        if self.first_lens.backend() == Backend::Gl { 1 } else { cores() }
    }

    /// `None` once nothing reads the queue.
    fn enqueue<'a>(&'a self, index: usize, input: &Input, queue: &Queue<'a, Step>) -> Option<()> {
        let outcome = pool::unless_it_panics(|| match input.open()? {
            Some(Opened { kind: Some(Kind::Y4m), stream, .. }) => {
                video::track(self, index, stream, queue).map(|()| true)
            }
            Some(opened) => self.enqueue_pages(index, &opened.read()?.into(), queue).map(|()| true),
            None => Ok(false),
        });
        queue.push_done(if outcome == Ok(false) { Step::Skipped } else { Step::End(index, outcome.err()) })
    }

    fn enqueue_pages<'a>(&'a self, input: usize, file: &Bytes, queue: &Queue<'a, Step>) -> Result {
        let mut options = self.options.clone();
        (self.adapt)(&mut options, file);
        let mut pages = (1..).zip(pages::of(file, self.files.dpi, self.files.draw.is_some())?).peekable();
        pages.peek().ok_or("it has no pages")?;
        while let Some((number, page)) = pages.next() {
            let place = Place {
                input,
                page: number,
                is_one_of_many: number > 1 || pages.peek().is_some(),
                seconds: None,
            };
            let (pixels, options) =
                (page.as_ref().map_or(0, |page| page.size.as_u64vec2().element_product()), options.clone());
            let page = page.map_err(|error| error.to_string());
            let search = move || Step::Page(place, pool::unless_it_panics(|| self.page(page?, options)));
            queue.push(pixels, search).ok_or("the report has ended")?;
        }
        Ok(())
    }

    fn page(&self, page: Page, options: Options) -> Result<Box<Searched>> {
        let shared = self.cores.as_ref().map(RwLock::read);
        let Decoded { image, damage } = (page.decode)()?;
        let image = picture_file::for_search(image);
        drop(shared);
        let alone = self.cores.as_ref().map(RwLock::write);
        let found = block_on(self.first_lens.fork(options)?.detect(&picture::pixels(&image)?))?;
        drop(alone);
        self.searched(&image, found, damage)
    }

    fn searched(
        &self,
        image: &DynamicImage,
        found: Detection,
        damage: Option<&'static str>,
    ) -> Result<Box<Searched>> {
        let drawing = self.files.draw.as_ref().map(|_| drawings::encoded(&draw::results(image, &found)));
        Ok(Box::new(Searched { found, drawing: drawing.transpose()?, damage }))
    }
}
