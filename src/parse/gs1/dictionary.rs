//! Looks identifiers up in the tables made from GS1's syntax dictionary.

use std::sync::LazyLock;

const IDENTIFIERS: &str = include_str!("identifiers.txt");
const CODE_LISTS: &str = include_str!("code_lists.txt");

/// In the order of their identifiers, as the table is.
static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    IDENTIFIERS.lines().filter(|line| !line.starts_with('#')).filter_map(Entry::of_line).collect()
});

/// What the dictionary says of one identifier, or of a range of them.
pub struct Entry {
    first: &'static str,
    last: &'static str,
    components: &'static str,
    pub title: &'static str,
    excluded: &'static str,
}

/// One part of a value.
pub struct Component {
    /// `N` for digits; `X`, `Y` and `Z` for the sets of 82, 39 and 64 characters.
    pub character_set: char,
    pub max_length: usize,
    pub is_variable: bool,
    pub is_optional: bool,
    /// The dictionary's names for the checks on its content.
    pub checks: Vec<&'static str>,
}

impl Entry {
    pub fn of(ai: &str) -> Option<&'static Self> {
        let entry = ENTRIES.get(ENTRIES.partition_point(|entry| entry.last < ai))?;
        (ai.len() == entry.first.len() && entry.first <= ai).then_some(entry)
    }

    fn of_line(line: &'static str) -> Option<Self> {
        let mut columns = line.split('|');
        let range = columns.next()?;
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(Self {
            first,
            last,
            components: columns.next()?,
            title: columns.next()?,
            excluded: columns.next()?,
        })
    }

    pub fn components(&self) -> impl Iterator<Item = Component> {
        self.components.split(' ').filter_map(|component| {
            let mut words = component.split(',');
            let form = words.next()?;
            let (character_set, length) = form.trim_matches(['[', ']']).split_at_checked(1)?;
            Some(Component {
                character_set: character_set.chars().next()?,
                max_length: length.trim_start_matches('.').parse().ok()?,
                is_variable: length.starts_with('.'),
                is_optional: form.starts_with('['),
                checks: words.collect(),
            })
        })
    }

    /// Whether `other` may not be on the same item.
    pub fn excludes(&self, other: &str) -> bool {
        let fits = |pattern: &str| pattern.bytes().zip(other.bytes()).all(|(a, b)| a == b'n' || a == b);
        self.excluded.split(' ').any(|pattern| pattern.len() == other.len() && fits(pattern))
    }
}

/// Whether `code` is in the list that the check called `list` goes by.
pub fn is_listed(list: &str, code: &str) -> bool {
    let codes = CODE_LISTS.lines().find_map(|line| line.strip_prefix(list)?.strip_prefix('|'));
    codes.is_some_and(|codes| codes.split(' ').any(|known| known == code))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_search_finds_both_ends_of_every_entry() {
        assert!(ENTRIES.len() > 200);
        for entry in &*ENTRIES {
            assert_eq!(
                [entry.first, entry.last].map(|ai| Entry::of(ai).map(|found| found.first)),
                [Some(entry.first); 2]
            );
        }
    }
}
