//! A page of markers to print at true size.

use serde::Deserialize;

use super::layout::positions;
use super::{Board, Error, Family, Grid, Metres};

/// What printers leave blank at the paper's edge, and the room for the caption at its foot.
const PAPER_MARGIN_MM: f64 = 8.0;
const CAPTION_MM: f64 = 20.0;
/// The line under each marker, for its id.
const LABEL_MM: f64 = 4.0;
const RULER_MM: f64 = 100.0;

/// A size of paper.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_family = "wasm", derive(tsify::Tsify))]
#[cfg_attr(all(feature = "cli", not(target_family = "wasm")), derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Paper {
    /// 210 by 297 mm.
    #[default]
    A4,
    /// 8.5 by 11 inches.
    Letter,
}

impl Paper {
    fn millimetres(self) -> (f64, f64) {
        match self {
            Self::A4 => (210.0, 297.0),
            Self::Letter => (215.9, 279.4),
        }
    }
}

/// One page of markers with consecutive ids.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(
    target_family = "wasm",
    derive(tsify::Tsify),
    serde(rename_all = "camelCase"),
    tsify(rename = "MarkerSheet")
)]
#[serde(deny_unknown_fields)]
pub struct Sheet {
    /// The markers' family.
    #[cfg_attr(target_family = "wasm", tsify(type = "string | MarkerDictionary"))]
    pub family: Family,
    /// The side of each marker's square, in metres: 0.05 by default.
    #[serde(default)]
    #[cfg_attr(target_family = "wasm", tsify(type = "number"))]
    pub size: Metres,
    /// The first marker's id.
    #[serde(default)]
    pub first_id: u32,
    /// How many markers to print: by default, as many as fit.
    #[serde(default)]
    pub count: Option<u32>,
    /// The paper: A4 by default.
    #[serde(default)]
    pub paper: Paper,
}

impl Sheet {
    /// The page as SVG, in millimetres. Its caption states the size, and the layout for use as a board.
    pub fn to_svg(&self) -> Result<String, Error> {
        let (grid, count) = self.layout()?;
        let ((width, height), family, size) = (self.paper.millimetres(), self.family, self.size.get());
        let (foot, size_mm) = (height - PAPER_MARGIN_MM, (size * 1e6).round() / 1e3);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}mm\" height=\"{height}mm\" \
             viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"3\" text-anchor=\"middle\">\n\
             <rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        let ids = self.first_id..self.first_id + count;
        for (id, centre) in ids.filter_map(|id| Some((id, grid.centre_of(id, size)? * 1e3))) {
            svg += &self.marker(
                id,
                width / 2.0 + centre.x,
                (height - CAPTION_MM - LABEL_MM) / 2.0 - centre.y,
            )?;
        }
        let (Grid { columns, rows, first_id, .. }, gap) = (grid, grid.gap.get());
        let square = if family.layout().is_light() { "white" } else { "black" };
        let (middle, ruler) = (width / 2.0, (width - RULER_MM) / 2.0);
        svg += &text(
            middle,
            foot - 13.0,
            &format!(
                "{family}. The side of the {square} square is {size_mm} mm: enter {size_mm} on the page, or {size} (metres) in code."
            ),
        );
        svg += &text(
            middle,
            foot - 9.0,
            &format!("As a board: {columns} columns, {rows} rows, gap {gap}, first id {first_id}."),
        );
        svg += &text(
            middle,
            foot - 5.0,
            &format!("Print at 100%, not fitted to the page: this line is {RULER_MM} mm long."),
        );
        svg += &format!(
            "<path d=\"M{ruler:.2} {foot:.2}v-2v1h{RULER_MM}v-1v2\" fill=\"none\" stroke=\"#000\" stroke-width=\"0.2\"/>\n"
        );
        Ok(svg + "</svg>\n")
    }

    /// The page as a board.
    pub fn board(&self) -> Result<Board, Error> {
        Ok(Board { family: self.family, grid: Some(self.layout()?.0), charuco: None, markers: Vec::new() })
    }

    /// The grid that the markers are printed in, and their number.
    fn layout(&self) -> Result<(Grid, u32), Error> {
        self.family.code(self.first_id)?;
        let (paper_width, paper_height) = self.paper.millimetres();
        let (width, height) =
            (paper_width - 2.0 * PAPER_MARGIN_MM, paper_height - 2.0 * PAPER_MARGIN_MM - CAPTION_MM);
        // What the rings outside a marker's square add to its width, as a share of the square's side.
        let layout = self.family.layout();
        let [outer_share, inked_share] =
            [layout.inset(), layout.inked_rings()].map(|rings| 2.0 * rings as f64 / layout.across() as f64);
        let size = self.size.get() * 1e3;
        let gap = (size * outer_share + LABEL_MM).ceil();
        // Ink must stay out of the paper's margin, but a blank quiet zone may lie in it.
        let room = (width + gap - size * inked_share).min(paper_width + LABEL_MM);
        let (columns, rows) = ((room / (size + gap)) as u32, (height / (size + gap)) as u32);
        if columns.min(rows) == 0 {
            // Less a millimetre, by which the gap may be rounded up.
            let largest_mm =
                ((paper_width - 1.0) / (1.0 + outer_share)).min((width - 1.0) / (1.0 + inked_share));
            return Err(Error::TooLargeForPaper { size: self.size.get(), largest: largest_mm.floor() / 1e3 });
        }
        let most = (columns * rows).min(self.family.id_count() - self.first_id);
        let count = self.count.unwrap_or(most);
        if !(1..=most).contains(&count) {
            return Err(Error::Count { count, most });
        }
        let gap = Metres::try_from(gap / 1e3)?;
        Ok((
            Grid { columns: columns.min(count), rows: count.div_ceil(columns), gap, first_id: self.first_id },
            count,
        ))
    }

    /// Marker `id` centred at `(x, y)`, and its label. The cells are one path, so no seams show between them.
    fn marker(&self, id: u32, x: f64, y: f64) -> Result<String, Error> {
        let (code, layout, size) = (self.family.code(id)?, self.family.layout(), self.size.get() * 1e3);
        let black = positions(layout.size()).filter(|&cell| !layout.is_white(code, cell));
        let cells: String = black.map(|(column, row)| format!("M{column} {row}v1h1v-1z")).collect();
        let cell = size / layout.across() as f64;
        let reach = cell * layout.size() as f64 / 2.0;
        Ok(format!(
            "<path transform=\"translate({:.3} {:.3}) scale({cell:.5})\" d=\"{cells}\"/>\n{}",
            x - reach,
            y - reach,
            text(x, y + reach + LABEL_MM - 1.0, &id.to_string())
        ))
    }
}

fn text(x: f64, y: f64, words: &str) -> String {
    format!("<text x=\"{x:.2}\" y=\"{y:.2}\">{words}</text>\n")
}
