//! The format and version words beside a finder, matched against grey values so that doubtful modules
//! count for less.

use glam::{IVec2, ivec2};

use super::codewords::FormatInfo;
use crate::barcodes::matrix::grid::Grid;
use crate::barcodes::payload::QrVersion;

/// A BCH code of ISO/IEC 18004 or 23941.
struct Bch {
    data_bits: u32,
    generator: u32,
}

const FORMAT: Bch = Bch { data_bits: 5, generator: 0x537 };
/// For QR's versions and rMQR's formats.
const LONG: Bch = Bch { data_bits: 6, generator: 0x1f25 };

impl Bch {
    /// The data whose word, under `mask`, best fits the modules at `places`, and how well, up to 1.
    /// `places` lists one or more whole copies, each from its highest bit.
    fn best(&self, modules: &Grid, mask: u32, places: &[IVec2]) -> (u32, f32) {
        let check_bits = self.generator.ilog2();
        let length = (self.data_bits + check_bits) as usize;
        let (mut votes, mut total) = ([0.0; 18], f32::EPSILON);
        for (i, &at) in places.iter().enumerate() {
            let value = modules.at(at).clamp(-1.0, 1.0);
            votes[length - 1 - i % length] += value;
            total += value.abs();
        }
        let fit = |data: u32| {
            let divide =
                |rest: u32, bit: u32| rest ^ ((rest >> (bit + check_bits) & 1) * (self.generator << bit));
            let word =
                (data << check_bits | (0..self.data_bits).rev().fold(data << check_bits, divide)) ^ mask;
            let signed = |(bit, vote): (usize, &f32)| if word >> bit & 1 == 1 { *vote } else { -vote };
            (data, votes.iter().enumerate().map(signed).sum::<f32>() / total)
        };
        (0..1 << self.data_bits)
            .map(fit)
            .fold((0, -1.0), |best, next| if next.1 > best.1 { next } else { best })
    }
}

/// A QR code's format information, from both copies of its format word, and how well it fits. Only that word's mask tells
/// the two models apart.
pub fn qr(modules: &Grid, is_model_1: bool) -> Option<(FormatInfo, f32)> {
    /// The two bits of the levels L, M, Q and H count 1, 0, 3, 2.
    const LEVEL_FLIP: usize = 1;
    let side = modules.size.x;
    let number = u8::try_from((side - 17) / 4).ok()?;
    let (mask, version) =
        if is_model_1 { (0x2825, QrVersion::Model1(number)) } else { (0x5412, QrVersion::Model2(number)) };
    let first = [0, 1, 2, 3, 4, 5, 7, 8]
        .map(|x| ivec2(x, 8))
        .into_iter()
        .chain([7, 5, 4, 3, 2, 1, 0].map(|y| ivec2(8, y)));
    let second = (1..=7).map(|i| ivec2(8, side - i)).chain((side - 8..side).map(|x| ivec2(x, 8)));
    let (data, fit) = FORMAT.best(modules, mask, &first.chain(second).collect::<Vec<_>>());
    Some((FormatInfo::new(version, data as usize >> 3 ^ LEVEL_FLIP, data & 7)?, fit))
}

/// The version word that lies left of a top-right finder, whose centre is the module `centre` of `modules`.
pub fn qr_version(modules: &Grid, centre: i32) -> (i32, f32) {
    let places: Vec<IVec2> = (0..18).rev().map(|bit| centre + ivec2(bit % 3 - 7, bit / 3 - 3)).collect();
    let (version, fit) = LONG.best(modules, 0, &places);
    (version as i32, fit)
}

/// A Micro QR code's format information, from the modules around its finder.
pub fn micro(modules: &Grid) -> Option<(FormatInfo, f32)> {
    const MASK: u32 = 0x4445;
    const VERSIONS_AND_LEVELS: [(u8, u8); 8] =
        [(1, 0), (2, 0), (2, 1), (3, 0), (3, 1), (4, 0), (4, 1), (4, 2)];
    const QR_MASKS: [u32; 4] = [1, 4, 6, 7];
    let places: Vec<IVec2> = (1..=8).map(|x| ivec2(x, 8)).chain((1..=7).rev().map(|y| ivec2(8, y))).collect();
    let (data, fit) = FORMAT.best(modules, MASK, &places);
    let (number, level) = VERSIONS_AND_LEVELS[data as usize >> 2];
    Some((FormatInfo::new(QrVersion::Micro(number), level.into(), QR_MASKS[data as usize & 3])?, fit))
}

/// An rMQR code's format information, from the modules around its finder.
pub fn rectangular(modules: &Grid) -> Option<(FormatInfo, f32)> {
    const MASK: u32 = 0x1fab2;
    const ONLY_QR_MASK: u32 = 4;
    let places: Vec<IVec2> = (0..18).rev().map(|bit| ivec2(8 + bit / 5, 1 + bit % 5)).collect();
    let (data, fit) = LONG.best(modules, MASK, &places);
    let version = QrVersion::Rectangular((data as u8 & 31) + 1);
    Some((FormatInfo::new(version, data as usize >> 5, ONLY_QR_MASK)?, fit))
}
