//! Finds the web addresses on a screen, also those that go on in the next row.

use std::ops::Range;

use model::screen::Run;

/// A run, and the address that it is part of.
pub type LinkedRun = (Run, Option<String>);

/// Cuts the runs of each row where an address begins or ends.
pub fn with_links(rows: &[Vec<Run>]) -> Vec<Vec<LinkedRun>> {
    let wraps = |row: &Vec<Run>, _: &Vec<Run>| row.last().is_some_and(|run| run.wraps);
    let mut linked = Vec::new();
    for line in rows.chunk_by(wraps) {
        let text: String = line.iter().flatten().map(|run| &*run.text).collect();
        let (addresses, mut at) = (addresses_in(&text), 0);
        for row in line {
            let mut parts = Vec::new();
            for run in row {
                let end = at + run.text.len();
                // An address is ASCII, and only ASCII runs have more than one character.
                let edges = addresses
                    .iter()
                    .flat_map(|it| [it.start, it.end])
                    .filter(|&it| it > at && it < end);
                for edge in edges
                    .filter(|_| run.text.is_ascii())
                    .collect::<Vec<_>>()
                    .into_iter()
                    .chain([end])
                {
                    let width = if run.text.is_ascii() { (edge - at) as u16 } else { run.width };
                    let part = Run {
                        text: text[at..edge].to_owned(),
                        width,
                        wraps: run.wraps && edge == end,
                        ..run.clone()
                    };
                    parts.push((
                        part,
                        addresses
                            .iter()
                            .find(|it| it.contains(&at))
                            .map(|it| text[it.clone()].to_owned()),
                    ));
                    at = edge;
                }
            }
            linked.push(parts);
        }
    }
    linked
}

fn addresses_in(text: &str) -> Vec<Range<usize>> {
    let mut found: Vec<Range<usize>> = Vec::new();
    for (start, _) in text.match_indices("http") {
        let word =
            text[start..].split(|it: char| !it.is_ascii_graphic() || "<>\"'`".contains(it)).next();
        let address =
            word.unwrap_or_default().trim_end_matches(['.', ',', ';', ':', '!', '?', ')', ']']);
        let is_address = ["http://", "https://"].iter().any(|it| address.starts_with(it));
        if is_address && found.last().is_none_or(|last| last.end <= start) {
            found.push(start..start + address.len());
        }
    }
    found
}
