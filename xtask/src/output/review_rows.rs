//! A library's changes in words: the rows that the terminal and Markdown both show.

use std::collections::BTreeMap;

use serde_json::Value;

use super::behaviour;
use super::table::Table;
use crate::model::snapshot::BuiltSize;
use crate::model::wording::{self, list};
use crate::review::diff::{
    AuthorityChange, BeforeAfter, DiffSize, ExportChange, FileDiff, LibraryChange, PackageChange,
    PackageFacts, PatchChange, SettingChange, SourceBuild,
};

/// A topic of ours, and a text that may quote a package.
type ReviewRow = (&'static str, String);

pub fn title(LibraryChange { name, version, .. }: &LibraryChange) -> String {
    match (&version.before, &version.after) {
        (None, Some(new)) => format!("{name} {new} is new to the lock"),
        (Some(old), Some(new)) if old == new => format!("{name} stays at {old}"),
        (Some(old), Some(new)) => format!("{name} {old} -> {new}"),
        (Some(old), None) => format!("{name} {old} is removed"),
        (None, None) => format!("{name} is in neither lock"),
    }
}

/// Packages, exports and authority say so when they are unchanged: silence could mean unchecked.
pub fn table(change: &LibraryChange) -> Table {
    let or_unchanged = |topic, rows: Vec<ReviewRow>| match rows.is_empty() {
        true => vec![(topic, "unchanged".to_owned())],
        false => rows,
    };
    let mut rows = Vec::from_iter(change.settings.iter().map(setting));
    let files = change.source.iter().flat_map(|source| &source.files);
    rows.extend(files.filter(|file| file.own).map(own_file));
    rows.extend(or_unchanged("packages", change.packages.iter().flat_map(package).collect()));
    rows.extend(change.patches.iter().filter_map(patch));
    rows.extend(or_unchanged("exports", exports(&change.exports)));
    rows.extend(authority(&change.authority));
    rows.push(("bundle", size(&change.size, |size| size.bundle)));
    rows.push(("bytecode", size(&change.size, |size| size.bytecode)));
    rows.extend(change.tests.map(|tests| ("tests", tests.to_string())));
    rows.extend(change.behaviour.iter().map(|found| ("behaviour", behaviour::summary(found))));
    if let Some(source) = &change.source {
        rows.push(("diff of bundled files", diff_size(&source.bundled)));
        rows.push(("diff of whole packages", diff_size(&source.whole)));
    }
    table_of(rows)
}

/// The settings of the whole project that change.
pub fn settings_table(changes: &[SettingChange]) -> Table {
    table_of(changes.iter().map(setting).collect())
}

fn table_of(rows: Vec<ReviewRow>) -> Table {
    let mut table = Table::new(&["what", "change"]);
    rows.into_iter().for_each(|(topic, text)| table.row([topic.to_owned(), text]));
    table
}

fn setting(SettingChange { key, before, after }: &SettingChange) -> ReviewRow {
    let show = |side: &Option<Value>| side.as_ref().map_or("not set".into(), Value::to_string);
    // One new item is easy to miss in two long lists.
    let mut items = Vec::new();
    if let (Some(Value::Array(old)), Some(Value::Array(new))) = (before, after) {
        items.extend(new.iter().filter(|it| !old.contains(it)).map(|it| format!("gains {it}")));
        items.extend(old.iter().filter(|it| !new.contains(it)).map(|it| format!("loses {it}")));
    }
    let change = if items.is_empty() { from_to(&show(before), &show(after)) } else { list(items) };
    ("setting", format!("{key}: {change}"))
}

fn own_file(FileDiff { before, after, lines_added, lines_removed, .. }: &FileDiff) -> ReviewRow {
    let topic = match (before, after) {
        (None, _) => "file added",
        (_, None) => "file removed",
        _ => "file changed",
    };
    let path = after.as_deref().or(before.as_deref()).unwrap_or_default();
    (topic, format!("{path} (+{lines_added} -{lines_removed} lines)"))
}

fn package(change: &PackageChange) -> Vec<ReviewRow> {
    let name = &change.name;
    let license = |side: &PackageFacts| side.license.clone().unwrap_or_else(|| "no licence".into());
    let place = |side: &PackageFacts| if side.bundled { "bundled" } else { "only fetched" };
    let whole = |side: &PackageFacts| {
        format!("{name} {} ({}, {})", side.version, license(side), place(side))
    };
    let mut rows = Vec::new();
    match (&change.before, &change.after) {
        (Some(old), Some(new)) => {
            let places = from_to(place(old), place(new));
            let versions = from_to(&old.version.to_string(), &new.version.to_string());
            rows.push(("package moved", format!("{name} {versions} ({places})")));
            if old.license != new.license {
                let licenses = from_to(&license(old), &license(new));
                rows.push(("licence changed", format!("{name}: {licenses}")));
            }
        }
        (old, new) => {
            rows.extend(old.iter().map(|old| ("package removed", whole(old))));
            rows.extend(new.iter().map(|new| ("package added", whole(new))));
        }
    }
    rows.extend(provenance(change));
    rows.extend(
        change.deprecated.iter().map(|message| ("deprecated", format!("{name}: {message}"))),
    );
    let unknown = change.deprecation_unknown.iter();
    rows.extend(unknown.map(|why| ("deprecation unknown", format!("{name}: {why}"))));
    rows.extend(change.new_install_scripts.iter().map(|(event, command)| {
        ("new install script", format!("{name} {event} (never run here): {command}"))
    }));
    rows
}

/// No row for a package that has no verified provenance, and had none.
fn provenance(PackageChange { name, before, after, .. }: &PackageChange) -> Vec<ReviewRow> {
    let Some(after) = after else { return Vec::new() };
    let old = before.as_ref().and_then(|before| before.provenance.as_ref());
    let Some(new) = &after.provenance else {
        let expected = after.expected_repository.as_ref().or(old.map(|old| &old.repository));
        let row = |url| ("provenance not verified", format!("{name}: was built from {url}"));
        return Vec::from_iter(expected.map(row));
    };
    let row = |topic, part: fn(&SourceBuild) -> &String| {
        (topic, format!("{name}: {}", from_to(part(old.unwrap_or(new)), part(new))))
    };
    vec![
        row("provenance repository", |it| &it.repository),
        row("provenance workflow", |it| &it.workflow),
        row("provenance commit", |it| &it.commit),
    ]
}

fn patch(PatchChange { before, after }: &PatchChange) -> Option<ReviewRow> {
    let topic = match (before, after) {
        (None, _) => "patch added",
        (_, None) => "patch dropped",
        (Some(old), Some(new)) if old.patch.sha256 != new.patch.sha256 => "patch edited",
        _ if before == after => "patch kept",
        _ => "patch carried",
    };
    let side = after.as_ref().or(before.as_ref())?;
    let old = before.as_ref().unwrap_or(side);
    let files = from_to(&old.patch.to_string(), &side.patch.to_string());
    Some((topic, format!("{}: {files}", side.package)))
}

fn exports(changes: &[ExportChange]) -> Vec<ReviewRow> {
    let mut groups = BTreeMap::<_, Vec<String>>::new();
    for ExportChange { module, name, before, after } in changes {
        let name = name.as_deref().unwrap_or("the module itself");
        let (topic, text) = match (before, after) {
            (Some(old), Some(new)) => ("exports retyped", format!("{name} ({old} -> {new})")),
            (Some(_), None) => ("exports removed", name.to_owned()),
            (None, _) => ("exports added", name.to_owned()),
        };
        groups.entry((topic, module)).or_default().push(text);
    }
    let row = |((topic, module), names): (_, Vec<_>)| (topic, format!("{module}: {}", list(names)));
    groups.into_iter().map(row).collect()
}

fn authority(
    AuthorityChange { globals, modules, generates_code }: &AuthorityChange,
) -> Vec<ReviewRow> {
    let (generated, generates) =
        (generates_code.before == Some(true), generates_code.after == Some(true));
    let groups = [
        ("authority gained", &globals.added, &modules.added, generates && !generated),
        ("authority dropped", &globals.removed, &modules.removed, generated && !generates),
        ("authority kept", &globals.kept, &modules.kept, generated && generates),
    ];
    let mut rows = Vec::new();
    for (topic, globals, modules, generates) in groups {
        let modules = modules.iter().map(|module| format!("module {module}"));
        let code = generates.then(|| "generates code".to_owned());
        let names = list(globals.iter().cloned().chain(modules).chain(code));
        match (names.is_empty(), rows.is_empty()) {
            (false, _) => rows.push((topic, names)),
            (true, true) => rows.push((topic, "none".to_owned())),
            (true, false) => {}
        }
    }
    rows
}

fn size(sizes: &BeforeAfter<BuiltSize>, part: fn(&BuiltSize) -> u64) -> String {
    match [sizes.before, sizes.after].map(|side| side.as_ref().map(part)) {
        [Some(old), Some(new)] if old != new => {
            let percent = (new as f64 / old as f64 - 1.0) * 100.0;
            format!("{} -> {} ({percent:+.1}%)", wording::size(old), wording::size(new))
        }
        [_, Some(new)] => wording::size(new),
        [old, None] => format!("{} -> none", wording::size(old.unwrap_or(0))),
    }
}

fn diff_size(&DiffSize { files, lines_added, lines_removed, bytes }: &DiffSize) -> String {
    let noun = if files == 1 { "file" } else { "files" };
    format!(
        "{files} {noun}, +{lines_added} -{lines_removed} lines, {}",
        wording::size(bytes as u64)
    )
}

fn from_to(old: &str, new: &str) -> String {
    if old == new { old.to_owned() } else { format!("{old} -> {new}") }
}
