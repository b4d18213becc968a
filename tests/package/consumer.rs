//! Another crate's use of shaderlens: prints the codes in a picture.

use shaderlens::gpu::{Layout, Picture};
use shaderlens::{Lens, Options, block_on};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let photo = image::open(std::env::args().nth(1).ok_or("name a picture")?)?.into_rgb8();
    let picture = Picture::new(photo.width(), photo.height(), Layout::Rgb, &photo)?;
    let lens = block_on(Lens::new(Options { barcodes: Some(Default::default()), ..Default::default() }))?;
    for barcode in block_on(lens.detect(&picture))?.barcodes {
        println!("{}", barcode.text);
    }
    Ok(())
}
