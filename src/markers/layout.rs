//! Which cells of a family's markers are black, which are white, and which hold its code.

use super::Error;

/// The cells across the largest layout: an AprilGrid's tag and its quiet zone.
pub const MAX_SIZE: usize = 12;
const MIN_ACROSS: usize = 5;

/// A cell as `(column, row)`.
pub type Position = (usize, usize);

/// The colours of a layout's code cells, row by row from the most significant bit, 1 for white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code(pub u64);

impl Code {
    /// The number of cells that differ.
    pub fn distance(self, other: Self) -> u32 {
        (self.0 ^ other.0).count_ones()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cell {
    Black,
    White,
    /// The bit of the code with this shift.
    Bit(u8),
    /// No part of the marker: it may show anything.
    Free,
}

/// A square of cells, the quiet zone included. It holds a black and a white ring side by side, and the
/// edge between them is the marker's square, whose corners are reported.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Layout {
    size: usize,
    /// The rings outside the square.
    inset: usize,
    cells: Vec<Cell>,
    /// The code's cells, from the most significant bit.
    bits: Vec<Position>,
}

impl Layout {
    /// From AprilTag's notation: row by row, `b` for black, `w` for white, `d` for data and `x` for neither.
    pub fn parse(letters: &str) -> Result<Self, Error> {
        let letters: Vec<_> = letters.bytes().filter(|letter| !letter.is_ascii_whitespace()).collect();
        let size = letters.len().isqrt();
        let refuse = |reason| Err(Error::Dictionary(reason));
        if size * size != letters.len()
            || size > MAX_SIZE
            || letters.iter().any(|letter| !b"bwdx".contains(letter))
        {
            return refuse("a layout is a square of up to 12 by 12 of the letters b, w, d and x");
        }
        let at = |(column, row): Position| letters[row * size + column];
        if positions(size).any(|(column, row)| {
            at((column, row)) != at((row, size - 1 - column)) || at((column, row)) != at((row, column))
        }) {
            return refuse("a layout must be the same when turned or mirrored");
        }
        if !(1..=64).contains(&letters.iter().filter(|&&letter| letter == b'd').count()) {
            return refuse("a layout must have from 1 to 64 code cells");
        }
        let is_all = |wanted: usize, letter: u8| {
            positions(size).all(|cell| ring(cell, size) != wanted || at(cell) == letter)
        };
        let is_edge = |&inset: &usize| {
            [b"bw", b"wb"].iter().any(|pair| is_all(inset - 1, pair[0]) && is_all(inset, pair[1]))
        };
        match (1..=size.saturating_sub(MIN_ACROSS) / 2).find(is_edge) {
            Some(inset) => Ok(Self::from_letters(size, inset, at)),
            None => refuse(
                "a layout needs a black and a white ring side by side, the inner one 5 or more cells across",
            ),
        }
    }

    /// A code of `side` by `side` cells, in a black border and a white quiet zone of a cell each.
    pub fn bordered(side: usize) -> Self {
        Self::from_letters(side + 4, 1, |cell| b"wbd"[ring(cell, side + 4).min(2)])
    }

    /// The same as Kalibr's AprilGrid has it: the border is two cells wide, and black squares may touch its corners.
    pub fn in_april_grid(side: usize) -> Self {
        let size = side + 6;
        let is_corner = |(column, row): Position| column % (size - 1) == 0 && row % (size - 1) == 0;
        Self::from_letters(
            size,
            1,
            |cell| if is_corner(cell) { b'x' } else { b"wbbd"[ring(cell, size).min(3)] },
        )
    }

    /// A black square of `across` cells, with anything inside a border of `border_cells`.
    pub fn framed_picture(across: usize, border_cells: usize) -> Self {
        Self::from_letters(across + 2, 1, |cell| b"wbx"[ring(cell, across + 2).div_ceil(border_cells).min(2)])
    }

    /// The width of the square's border.
    pub fn border_cells(&self) -> usize {
        let colour = |column: usize| self.cell((column, self.size / 2));
        (self.inset..self.size / 2).take_while(|&column| colour(column) == colour(self.inset)).count()
    }

    fn from_letters(size: usize, inset: usize, letter: impl Fn(Position) -> u8) -> Self {
        let bits: Vec<_> = positions(size).filter(|&cell| letter(cell) == b'd').collect();
        let mut shift = bits.len() as u8;
        let cells = positions(size).map(|cell| match letter(cell) {
            b'b' => Cell::Black,
            b'w' => Cell::White,
            b'd' => {
                shift -= 1;
                Cell::Bit(shift)
            }
            _ => Cell::Free,
        });
        Self { size, inset, cells: cells.collect(), bits }
    }

    /// With black and white swapped.
    pub fn inverted(&self) -> Self {
        let swap = |&cell| match cell {
            Cell::Black => Cell::White,
            Cell::White => Cell::Black,
            other => other,
        };
        Self { cells: self.cells.iter().map(swap).collect(), ..self.clone() }
    }

    /// Cells across the whole.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The rings outside the square.
    pub fn inset(&self) -> usize {
        self.inset
    }

    /// How many of those rings may hold ink. For a plain black square it is none: its quiet zone is bare paper.
    pub fn inked_rings(&self) -> usize {
        let inked =
            positions(self.size).filter(|&cell| matches!(self.cell(cell), Cell::Black | Cell::Bit(_)));
        inked.map(|cell| self.inset.saturating_sub(ring(cell, self.size))).max().unwrap_or(0)
    }

    /// Cells across the square.
    pub fn across(&self) -> usize {
        self.size - 2 * self.inset
    }

    /// Whether the square is white on black.
    pub fn is_light(&self) -> bool {
        self.cell((self.inset, self.inset)) == Cell::White
    }

    pub fn cell(&self, (column, row): Position) -> Cell {
        self.cells[row * self.size + column]
    }

    /// The code's cells.
    pub fn bits(&self) -> &[Position] {
        &self.bits
    }

    /// Whether the marker with `code` has a white `cell`. Free cells are left as paper.
    pub fn is_white(&self, code: Code, cell: Position) -> bool {
        match self.cell(cell) {
            Cell::Bit(shift) => code.0 >> shift & 1 == 1,
            fixed => fixed != Cell::Black,
        }
    }

    pub fn code_from(&self, is_white: impl Fn(Position) -> bool) -> Code {
        Code(self.bits.iter().fold(0, |bits, &cell| bits << 1 | u64::from(is_white(cell))))
    }

    /// `code` turned a quarter clockwise.
    pub fn turned(&self, code: Code) -> Code {
        self.code_from(|(column, row)| self.is_white(code, (row, self.size - 1 - column)))
    }

    /// `code` with left and right swapped.
    pub fn mirrored(&self, code: Code) -> Code {
        self.code_from(|(column, row)| self.is_white(code, (self.size - 1 - column, row)))
    }

    /// `code`, and `code` turned by one, two and three quarters.
    pub fn rotations(&self, code: Code) -> [Code; 4] {
        let mut all = [code; 4];
        (1..4).for_each(|turns| all[turns] = self.turned(all[turns - 1]));
        all
    }

    /// How often the colour changes between neighbouring cells of `code`, in the direction in which it does so less.
    pub fn changes(&self, code: Code) -> u32 {
        let towards = |right: usize, down: usize| {
            let differs = |&&(column, row): &&Position| {
                let next = (column + right, row + down);
                next.0.max(next.1) < self.size
                    && matches!(self.cell(next), Cell::Bit(_))
                    && self.is_white(code, next) != self.is_white(code, (column, row))
            };
            self.bits.iter().filter(differs).count() as u32
        };
        towards(1, 0).min(towards(0, 1))
    }
}

/// Every cell of a square, row by row.
pub fn positions(size: usize) -> impl Iterator<Item = Position> {
    (0..size).flat_map(move |row| (0..size).map(move |column| (column, row)))
}

/// How many rings lie outside a cell, in a square of `size`.
pub fn ring((column, row): Position, size: usize) -> usize {
    column.min(row).min(size - 1 - column).min(size - 1 - row)
}
