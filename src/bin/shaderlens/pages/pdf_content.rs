//! Whether a PDF's drawing commands are whole. The renderer draws what it can of them, and says nothing.

use std::io::{ErrorKind, copy, sink};

use flate2::read::ZlibDecoder;
use hayro::hayro_syntax::content::TypedIter;
use hayro::hayro_syntax::content::ops::TypedInstruction;
use hayro::hayro_syntax::object::dict::keys::{CONTENTS, FORM, SUBTYPE};
use hayro::hayro_syntax::object::{Name, Object, Stream};
use hayro::hayro_syntax::page::Page;
use hayro::hayro_syntax::{Filter, Pdf};

/// An operator to put after the last command. The parser stops at what it cannot read, just as it does at the end.
const END: &[u8] = b"end-of-content";

pub fn is_damaged(page: &Page) -> bool {
    let is_stored_whole = |object| matches!(object, Object::Stream(stream) if inflates(&stream));
    let is_whole = match page.raw().get::<Object>(CONTENTS) {
        // A blank page names no content; a damaged one names some that is not there.
        None | Some(Object::Null(_)) => page.raw().get_ref(CONTENTS).is_none(),
        Some(Object::Array(parts)) => {
            parts.iter().filter(|part| inflates(part)).count() == parts.raw_iter().count()
        }
        Some(object) => is_stored_whole(object) && page.page_stream().is_some(),
    };
    !(is_whole && parses(page.page_stream().unwrap_or_default()))
}

/// Forms are drawings that pages share, so they are checked once for the whole file.
pub fn has_damaged_form(pdf: &Pdf) -> bool {
    pdf.objects().into_iter().filter_map(Object::into_stream).any(|stream| {
        stream.dict().get::<Name>(SUBTYPE).as_deref() == Some(FORM)
            && !(inflates(&stream) && stream.decoded().is_ok_and(|commands| parses(&commands)))
    })
}

/// Some writers leave out the checksum at the end, which is no damage.
fn inflates(stream: &Stream) -> bool {
    stream.filters().first() != Some(&Filter::FlateDecode)
        || copy(&mut ZlibDecoder::new(&*stream.raw_data()), &mut sink())
            .map_or_else(|error| error.kind() == ErrorKind::UnexpectedEof, |_| true)
}

/// Whether the parser gets to the end, and knows most operators on the way. A few may be of a later PDF version.
fn parses(commands: &[u8]) -> bool {
    let ended = [commands, b"\n", END].concat();
    let (mut instructions, mut known, mut unknown) = (TypedIter::new(&ended), 0_usize, 0);
    while let Some(instruction) = instructions.next() {
        match instruction {
            TypedInstruction::Fallback(operator) if operator.ends_with(END) => return unknown <= known,
            TypedInstruction::Fallback(_) => unknown += 1,
            _ => known += 1,
        }
    }
    false
}
