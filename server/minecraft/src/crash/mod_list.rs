//! The list of mods in a crash report, in the form of each loader.

/// The largest modpacks have under a thousand, with the libraries inside them.
const MAX_MODS: usize = 4096;

pub(super) struct ListedMod<'a> {
    pub id: &'a str,
    /// The name of its jar, where the list has it.
    pub file: Option<&'a str>,
}

pub(super) fn read(report: &str) -> Vec<ListedMod<'_>> {
    let details = report.split_once("-- System Details --").map_or("", |(_, details)| details);
    let rows = details.lines().filter_map(|line| forge_row(line).or_else(|| old_forge_row(line)));
    let ids = fabric_ids(details).chain(table_ids(details));
    rows.chain(ids.map(|id| ListedMod { id, file: None })).take(MAX_MODS).collect()
}

/// Forge from 1.13, and NeoForge: `file |name |id |version`.
fn forge_row(line: &str) -> Option<ListedMod<'_>> {
    let mut cells = line.split('|').map(str::trim);
    let file = cells.next().filter(|file| !file.is_empty())?;
    Some(ListedMod { id: cells.nth(1)?, file: Some(file) })
}

/// Forge before 1.12: `UCHIJA id{version} [name] (file)`.
fn old_forge_row(line: &str) -> Option<ListedMod<'_>> {
    let (start, rest) = line.split_once('{')?;
    let file = rest.split_once("} [")?.1.trim_end().strip_suffix(')')?.rsplit_once('(')?.1;
    Some(ListedMod { id: start.split_whitespace().last()?, file: Some(file) })
}

/// Fabric: `id: name version`, indented under a heading.
fn fabric_ids(details: &str) -> impl Iterator<Item = &str> {
    let list = details.lines().skip_while(|line| line.trim() != "Fabric Mods:").skip(1);
    list.map_while(|line| Some(line.strip_prefix("\t\t")?.split_once(':')?.0.trim()))
}

/// Forge 1.12, and Quilt: a table with a column named `ID`.
fn table_ids(details: &str) -> impl Iterator<Item = &str> {
    let mut rows = details.lines().filter(|line| line.trim_start().starts_with('|'));
    let column = rows.find_map(|row| row.split('|').position(|cell| cell.trim() == "ID"));
    rows.filter_map(move |row| Some(row.split('|').nth(column?)?.trim()))
}
