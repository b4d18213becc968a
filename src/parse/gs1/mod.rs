//! GS1 messages: element strings, their bracketed form and Digital Links, with each field explained.

mod checks;
mod dictionary;

use std::collections::BTreeMap;

use self::dictionary::Entry;
use super::{Parsed, Scanned, dates, filled, number, product};
use crate::gs1::{Element, GTIN_AI, Gs1Field, digital_link, is_digits, split};

record! {
    /// A GS1 message of which at least one field is valid.
    Gs1Message {
        /// The fields as they are printed for people: `(01)09501101530003(17)271231`.
        bracketed: String,
        /// In order.
        fields: Vec<Gs1Element>,
        /// Everything that is wrong with it: none in a valid message.
        problems: Vec<String>,
    }
    optional {
        /// Field `01`, if that is valid.
        gtin: String,
        /// The address, if it is a Digital Link.
        url: String,
    }
}

record! {
    /// One field, and what it says.
    Gs1Element {
        /// The application identifier.
        ai: String,
        /// As encoded.
        value: String,
    }
    optional {
        /// GS1's title for it, such as `USE BY or EXPIRY`.
        title: String,
        /// `YYYY-MM-DD`, with the time if the field has one. Day 00 gives the month's last day.
        date: String,
        /// The last day, in a field that spans several.
        end_date: String,
        /// A measure, amount or count, with its decimal point in place.
        number: f64,
        /// A measure's unit, such as `kg`.
        unit: String,
        /// An amount's ISO 4217 number, such as `978` for euros.
        currency: String,
        /// Why the value is not valid, in which case nothing is read from it.
        problem: String,
    }
}

/// The ISO/IEC 15424 identifiers of symbols that say that they hold element strings.
const FLAGGED: [&str; 15] =
    ["]C1", "]e0", "]e1", "]e2", "]d2", "]d5", "]d8", "]dB", "]Q3", "]Q4", "]z1", "]z4", "]z7", "]zA", "]J1"];

pub fn parse(
    Scanned { text, format, symbology_id, .. }: &Scanned,
    this_year: i32,
) -> Option<Parsed<Gs1Message>> {
    if let Some(elements) = digital_link(text) {
        // An address that only looks like one is still an address.
        return message(elements, this_year)
            .ok()
            .map(|message| Ok(Gs1Message { url: filled(text), ..message }));
    }
    let is_flagged = symbology_id.as_deref().is_some_and(|id| FLAGGED.contains(&id))
        || format.as_deref().is_some_and(|format| format.starts_with("databar"));
    if is_flagged {
        return Some(message(split(text), this_year));
    }
    let mut parsed = match bracketed(text.trim_ascii()) {
        Some(elements) => message(elements, this_year),
        // Unmarked digits could be anything, so they must open with a key and be valid throughout.
        None => {
            let message =
                message(split(text), this_year).ok().filter(|message| message.problems.is_empty())?;
            Ok(matches!(message.fields.first()?.ai.as_str(), "00" | "01" | "02").then_some(message)?)
        }
    };
    if let (Ok(message), Some(_)) = (&mut parsed, symbology_id) {
        message.problems.push("the symbol is not marked as GS1 (FNC1)".into());
    }
    Some(parsed)
}

/// An EAN or UPC with a 2D component. Other composites have all their fields in their text.
pub fn retail_composite(code: &Scanned, this_year: i32) -> Option<Parsed<Gs1Message>> {
    let (composite, product) = (code.composite.as_ref()?, product::parse(code)?.ok()?);
    Some(message(split(&[GTIN_AI, &product.gtin, composite].concat()), this_year))
}

/// The fields of `(01)…(10)…`, if the first has a known identifier.
fn bracketed(text: &str) -> Option<Vec<Element<'_>>> {
    let mut fields = Vec::<Gs1Field>::new();
    for piece in text.strip_prefix('(')?.split('(') {
        match piece.split_once(')').filter(|(ai, _)| (2..=4).contains(&ai.len()) && is_digits(ai)) {
            Some((ai, value)) => fields.push(Gs1Field { ai: ai.into(), value: value.trim_ascii().into() }),
            None => fields.last_mut()?.value.extend(["(", piece]),
        }
    }
    // A telephone number or a numbered sentence begins alike, and has spaces further on.
    let first = fields.first()?;
    let is_prose =
        first.value.contains(' ') || fields.len() == 1 && text.contains(' ') && !is_digits(&first.value);
    (Entry::of(&first.ai).is_some() && !is_prose).then(|| fields.into_iter().map(Ok).collect())
}

fn message(elements: Vec<Element>, this_year: i32) -> Parsed<Gs1Message> {
    let mut message = Gs1Message::default();
    for element in elements {
        match element {
            Ok(field) => {
                let field = explained(field, this_year);
                message.bracketed.extend(["(", &field.ai, ")", &field.value]);
                message
                    .problems
                    .extend(field.problem.iter().map(|problem| format!("({}) {problem}", field.ai)));
                message.fields.push(field);
            }
            Err(run) => message.problems.push(format!("\"{run}\" is not a known, well-formed field")),
        }
    }
    let mut valid = message.fields.iter().filter(|field| field.problem.is_none()).peekable();
    if valid.peek().is_none() {
        return Err(message.problems.into_iter().next().unwrap_or("it has no fields".into()));
    }
    message.gtin = valid.find(|field| field.ai == GTIN_AI).map(|field| field.value.clone());
    message.problems.extend(conflicts(&message.fields));
    Ok(message)
}

/// Fields that contradict or exclude each other. One that lacks a partner is no fault, since the partner
/// may be in another symbol on the same item.
fn conflicts(fields: &[Gs1Element]) -> Vec<String> {
    let (mut values, mut problems) = (BTreeMap::new(), Vec::new());
    for Gs1Element { ai, value, .. } in fields.iter().filter(|field| field.problem.is_none()) {
        match values.insert(ai, value) {
            Some(earlier) if earlier != value => {
                problems.push(format!("({ai}) is repeated with another value"))
            }
            Some(_) => {}
            None => {
                let excludes = |one: &str, other: &str| Entry::of(one).is_some_and(|one| one.excludes(other));
                let rival =
                    values.keys().find(|&&other| other != ai && (excludes(ai, other) || excludes(other, ai)));
                problems.extend(rival.map(|other| format!("({ai}) may not be used with ({other})")));
            }
        }
    }
    problems
}

fn explained(Gs1Field { ai, value }: Gs1Field, this_year: i32) -> Gs1Element {
    let entry = Entry::of(&ai);
    let read =
        entry.ok_or("is not a known identifier".into()).and_then(|entry| read(&ai, entry, &value, this_year));
    let element =
        read.unwrap_or_else(|problem| Gs1Element { problem: Some(problem), ..Gs1Element::default() });
    Gs1Element { ai, value, title: entry.and_then(|entry| filled(entry.title)), ..element }
}

/// The dates and numbers in a value.
fn read(ai: &str, entry: &Entry, value: &str, this_year: i32) -> Parsed<Gs1Element> {
    let (mut element, mut time, mut digits) = (Gs1Element::default(), String::new(), "");
    for (component, part) in checks::components(entry, value, this_year)? {
        match component.checks.first().copied() {
            Some("hh" | "hhmi" | "mi" | "ss") => time += part,
            Some("iso4217") => element.currency = Some(part.into()),
            Some(check) if element.date.is_none() => element.date = checks::date(check, part, this_year),
            Some(check) => element.end_date = checks::date(check, part, this_year),
            None => digits = part,
        }
    }
    element.date = element.date.map(|date| dates::at_time(&date, &time).unwrap_or(date));
    let decimals = match ai.as_bytes() {
        b"30" | b"37" => Some(0),
        [b'3', _, _, last] => Some(last - b'0'),
        // Temperatures, in hundredths of a degree.
        [b'4', b'3', b'3', _] => Some(2),
        _ => None,
    };
    if let Some((decimals, units)) = decimals.zip(number::<u64>(digits)) {
        let sign = if value.ends_with('-') { -1.0 } else { 1.0 };
        element.number = Some(sign * units as f64 / 10_u64.pow(decimals.into()) as f64);
        element.unit = entry.title.split(['(', ')']).nth(1).map(String::from);
    }
    Ok(element)
}
