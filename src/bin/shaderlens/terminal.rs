//! Keeps scanned text and file names from acting on a terminal.

use std::io::Write;

/// Control characters start escape sequences; the others reorder the text around them, or hide in it.
/// The two joiners stay, since Persian and emoji are spelt with them.
fn needs_escape(c: char) -> bool {
    let sets_direction = matches!(c, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}');
    let is_invisible = matches!(c, '\u{ad}' | '\u{180e}' | '\u{200b}' | '\u{2060}'..='\u{206f}' | '\u{feff}');
    let is_annotation = matches!(c, '\u{fff9}'..='\u{fffb}' | '\u{e0000}'..='\u{e007f}');
    c.is_control() || sets_direction || is_invisible || is_annotation
}

/// `text` with each character that could act on a terminal spelled as in JSON, which is safe within JSON too.
pub fn escape_controls(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if needs_escape(c) {
            safe.extend(c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!("\\u{unit:04x}")));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Prints a message on standard error, if anything still reads that.
pub fn complain(message: &str) {
    let lines: Vec<_> = message.lines().map(escape_controls).collect();
    writeln!(std::io::stderr(), "shaderlens: {}", lines.join("\n")).ok();
}
