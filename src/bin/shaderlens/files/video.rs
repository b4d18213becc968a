//! Y4M, the raw video that `ffmpeg -f yuv4mpegpipe` writes. Only its luma is searched.

use std::io::{BufRead, BufReader, Read};

use image::{DynamicImage, GrayImage};
use shaderlens::block_on;
use shaderlens::lens::check_size;

use super::pool::Queue;
use super::{Place, Search, Step};
use crate::{Result, picture};

/// Tracks every frame, as it arrives.
pub fn track(search: &Search, input: usize, stream: impl Read, queue: &Queue<Step>) -> Result {
    let stream = std::cell::RefCell::new(BufReader::new(stream));
    let mut video = open(Shared(&stream))?;
    let [width, height] = [video.get_width(), video.get_height()].map(|side| side as u32);
    let (rate, extra_bits) = (video.get_framerate(), video.get_bit_depth() - 8);
    if rate.num == 0 || rate.den == 0 {
        return Err("the video's header gives no frame rate".into());
    }
    let lens = search.first_lens.fork(search.options.clone())?;
    for page in 1.. {
        if stream.borrow_mut().fill_buf()?.is_empty() {
            break;
        }
        let frame = video.read_frame().map_err(|error| format!("frame {page}: {}", explained(error)))?;
        let levels = match (frame.get_y_plane(), extra_bits) {
            (luma, 0) => luma.to_vec(),
            (luma, _) => luma
                .as_chunks()
                .0
                .iter()
                .map(|&pair| (u16::from_le_bytes(pair) >> extra_bits) as u8)
                .collect(),
        };
        let image =
            DynamicImage::from(GrayImage::from_raw(width, height, levels).ok_or("pixels are missing")?);
        let seconds = (page - 1) as f64 * rate.den as f64 / rate.num as f64;
        let found = block_on(lens.track_recorded(&picture::pixels(&image)?, seconds))?;
        let place = Place { input, page, is_one_of_many: true, seconds: Some(seconds) };
        queue
            .push_done(Step::Page(place, Ok(search.searched(&image, found, None)?)))
            .ok_or("the report has ended")?;
    }
    Ok(())
}

/// Checks the size before the library multiplies it out.
fn open<R: Read>(stream: Shared<R>) -> Result<y4m::Decoder<Shared<R>>> {
    let side = |letter| -> Result<u32> {
        let mut stream = stream.0.borrow_mut();
        let mut words = stream.fill_buf()?.split(u8::is_ascii_whitespace);
        let digits = words.find_map(|word| word.strip_prefix(&[letter])).unwrap_or_default();
        Ok(String::from_utf8_lossy(digits).parse().map_err(|_| "the video's header gives no size")?)
    };
    check_size([side(b'W')?, side(b'H')?].into())?;
    Ok(y4m::decode(stream).map_err(explained)?)
}

fn explained(error: y4m::Error) -> String {
    match error {
        y4m::Error::EOF => "the video is cut short".into(),
        y4m::Error::UnknownColorspace => {
            "its pixel format is not supported; give ffmpeg `-pix_fmt yuv420p`".into()
        }
        y4m::Error::IoError(error) => error.to_string(),
        _ => "the video is damaged".into(),
    }
}

/// Lets us look ahead in the decoder's stream: it gives one error both for the end and for half a frame.
struct Shared<'a, R>(&'a std::cell::RefCell<BufReader<R>>);

impl<R: Read> Read for Shared<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.borrow_mut().read(buffer)
    }
}
