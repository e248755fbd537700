//! Judges the difference of a folder, or of a single file.

use std::cell::OnceCell;

use teachreplay_engine::Values;
use teachreplay_engine::names::quoted;
use teachreplay_engine::secrets::{MASK, names_a_credential};

use super::assign::assign;
use super::{Changes, Entry, Form, Group, Kind, Mask, Pattern, Readings, Verdict, Wanted};
use crate::difference::{Content, FileDifference, Format, Part, Presence, Record, TextDifference};

/// How many lines of a file that has come or gone are shown.
const SHOWN_LINES: usize = 3;

/// A text that a file is to gain or to lose.
struct Text {
    value: String,
    form: Option<Form>,
    times: i64,
}

/// A group of the check, with the values of its case.
struct Claim {
    kind: Kind,
    path: Pattern,
    texts: Vec<Text>,
}

struct File<'a> {
    difference: &'a FileDifference,
    mask: &'a Mask,
    /// Before and after.
    readings: OnceCell<[Readings; 2]>,
}

pub(super) fn judge(
    changes: &Changes,
    differences: &[FileDifference],
    values: &Values,
    ignored: &[Pattern],
    mask: &Mask,
    verdict: &mut Verdict,
) -> Result<(), String> {
    let claims = changes.groups.iter().map(|group| Claim::of(group, values)).collect::<Result<Vec<_>, _>>()?;
    let is_ignored = |file: &File<'_>| ignored.iter().any(|pattern| pattern.covers(&file.difference.path));
    let mut files: Vec<File<'_>> =
        differences.iter().map(|difference| File { difference, mask, readings: OnceCell::new() }).collect();
    // Those that need no entry are given out last.
    files.sort_by_key(is_ignored);

    // One file may both gain a text and lose one.
    let mut claims_on: Vec<Vec<&Claim>> = vec![Vec::new(); files.len()];
    let mut is_near_miss = vec![false; files.len()];
    for kind in [Kind::Added, Kind::Changed, Kind::Removed] {
        let own: Vec<&Claim> = claims.iter().filter(|claim| claim.kind == kind).collect();
        let given = assign(own.len(), files.len(), |claim, file| own[claim].fits(&files[file]));
        for (claim, file) in own.iter().zip(&given) {
            if let Some(file) = file {
                claims_on[*file].push(claim);
                continue;
            }
            let is_meant = |at: &usize| claim.path.fits(&files[*at].difference.path) && !given.contains(&Some(*at));
            let nearest = (0..files.len()).find(is_meant);
            claim.note_lack(nearest.map(|at| &files[at]), verdict)?;
            if let Some(at) = nearest {
                is_near_miss[at] = true;
            }
        }
    }
    for (at, file) in files.iter().enumerate().filter(|(_, file)| !is_ignored(file)) {
        let path = &file.difference.path;
        let patterns = ignored.iter().flat_map(|pattern| pattern.split_at(':'));
        let ignored_parts: Vec<Pattern> = patterns.filter(|(own, _)| own.fits(path)).map(|(_, part)| part).collect();
        file.note_extras(&claims_on[at], &ignored_parts, is_near_miss[at], verdict);
    }
    Ok(())
}

impl Text {
    fn of(entry: &Entry, values: &Values) -> Option<Self> {
        let cells = match entry {
            Entry::Text(text) => return Some(Self { value: text.render(values), form: None, times: 1 }),
            Entry::Row(cells) => cells,
            Entry::Change { .. } => return None,
        };
        let (mut value, mut form, mut times) = (None, None, 1);
        for (key, wanted) in cells {
            let Wanted::Is(written, None) = wanted else { return None };
            let written = written.render(values);
            match key.as_str() {
                "text" => value = Some(written),
                "times" => times = written.parse::<u32>().ok()?.into(),
                "as" => form = Some(Form::named(&written)?),
                _ => return None,
            }
        }
        Some(Self { value: value?, form, times })
    }
}

impl Claim {
    fn of(group: &Group, values: &Values) -> Result<Self, String> {
        let path = Pattern::of(&group.name, values);
        let mut texts: Vec<Text> = Vec::new();
        for entry in &group.entries {
            let Some(text) = Text::of(entry, values) else {
                let fix = "under `added` or `removed`, as in [\"Ann\"] or [{ text = \"Ann\", times = 2 }]";
                return Err(format!("{path} is no table, so its entries are texts {fix}"));
            };
            if text.value.trim().is_empty() {
                return Err(format!("a text for {path} is blank, so looking for it proves nothing"));
            }
            match texts.iter_mut().find(|other| other.value == text.value && other.form == text.form) {
                Some(same) => same.times += text.times,
                None => texts.push(text),
            }
        }
        Ok(Self { kind: group.kind, path, texts })
    }

    fn fits(&self, file: &File<'_>) -> bool {
        let has_texts = || self.texts.iter().all(|text| file.times_of(text, self.kind) == Some(text.times));
        self.path.fits(&file.difference.path) && self.allows(file.difference.presence) && has_texts()
    }

    fn allows(&self, presence: Presence) -> bool {
        match presence {
            Presence::Added => self.kind == Kind::Added,
            Presence::Removed => self.kind == Kind::Removed,
            Presence::Stays => self.kind == Kind::Changed || !self.texts.is_empty(),
        }
    }

    /// `nearest` is a file that has its name, and differs in another way.
    fn note_lack(&self, nearest: Option<&File<'_>>, verdict: &mut Verdict) -> Result<(), String> {
        let Some(file) = nearest.filter(|file| self.allows(file.difference.presence)) else {
            let texts: Vec<String> = self.texts.iter().map(|text| quoted(&text.value)).collect();
            let what = if texts.is_empty() { "(the file itself)".into() } else { texts.join(", ") };
            verdict.lack(self.kind, &self.path.to_string(), &what);
            return Ok(());
        };
        let path = &file.difference.path;
        for text in &self.texts {
            let times = file.times_of(text, self.kind).ok_or_else(|| match file.difference.content {
                Content::Database(_) => format!("{path} is a database, which takes a `changes` check of its own"),
                _ => format!("{path} is too large to look for a text in"),
            })?;
            let counts = if times > 0 {
                format!(" {} (it is {})", in_times(text.times), in_times(times))
            } else {
                String::new()
            };
            if times != text.times {
                verdict.lack(self.kind, path, &format!("{}{counts}", quoted(&text.value)));
            }
        }
        Ok(())
    }
}

fn in_times(count: i64) -> String {
    if count == 1 { "once".into() } else { format!("{count} times") }
}

impl File<'_> {
    /// How often it has gained a text, or under `removed` has lost it. `None` if its text is not known.
    fn times_of(&self, text: &Text, kind: Kind) -> Option<i64> {
        let Content::Text(TextDifference { before, after, .. }) = &self.difference.content else { return None };
        let readings = self.readings.get_or_init(|| [Readings::of(before), Readings::of(after)]);
        let [before, after] = readings.each_ref().map(|readings| readings.count(&text.value, text.form) as i64);
        Some(if kind == Kind::Removed { before - after } else { after - before })
    }

    fn note_extras(&self, claims: &[&Claim], ignored: &[Pattern], is_near_miss: bool, verdict: &mut Verdict) {
        let FileDifference { path, presence, content } = self.difference;
        let shown_path = || self.mask.text(path);
        match (presence, content) {
            _ if claims.iter().any(|claim| claim.texts.is_empty()) => {}
            (Presence::Stays, Content::Text(text)) => self.note_records(text, claims, ignored, verdict),
            // A list that has gone has lost its other records too.
            (Presence::Removed, Content::Text(text)) if !claims.is_empty() && is_a_list(text) => {
                self.note_records(text, claims, ignored, verdict);
            }
            _ if !claims.is_empty() && *presence != Presence::Stays => {}
            (Presence::Stays, Content::Database(database)) => {
                let tables: Vec<&str> = database.tables.iter().map(|table| table.name.as_str()).collect();
                verdict.note_extra(Kind::Changed, path, &format!("(a database, in {})", tables.join(", ")));
            }
            (Presence::Stays, Content::Unreadable) => verdict.note_extra(Kind::Changed, path, ""),
            // What it holds shows why it is not the file that was meant.
            (Presence::Added, Content::Text(text)) if (is_near_miss || verdict.is_listing) && is_shown_whole(text) => {
                verdict.note_extra(Kind::Added, path, &format!("with {}", self.mask.text(text.after.trim_end())));
            }
            (Presence::Added, _) => verdict.note_extra(Kind::Added, &shown_path(), "(the file itself)"),
            (Presence::Removed, _) => verdict.note_extra(Kind::Removed, &shown_path(), "(the file itself)"),
        }
    }

    fn note_records(&self, text: &TextDifference, claims: &[&Claim], ignored: &[Pattern], verdict: &mut Verdict) {
        let path = &self.difference.path;
        let header = text.after.lines().chain(text.before.lines()).next().filter(|_| text.format == Format::Rows);
        let header = header.filter(|line| !line.starts_with('{'));
        let others = text.records.iter().filter(|record| !is_claimed(record, claims));
        for Part { pointer, before, after } in others.flat_map(|record| &record.parts) {
            let is_named = |text: &String| ignored.iter().any(|pattern| pattern.is_in(&format!("{pointer} {text}")));
            let is_blank = before.trim().is_empty() && after.trim().is_empty();
            let is_header_of_lost_file = text.after.is_empty() && header == Some(before);
            if is_blank || is_header_of_lost_file || is_named(before) || is_named(after) {
                continue;
            }
            let shown = |text: &String| match header {
                _ if names_a_credential(pointer.rsplit('/').next().unwrap_or_default()) => MASK.into(),
                Some(header) => self.mask.row(header, text),
                None => self.mask.text(text),
            };
            let place =
                if pointer.is_empty() { format!("{path}:") } else { format!("{path} at {}:", self.mask.text(pointer)) };
            match (before.is_empty(), after.is_empty()) {
                (true, _) => verdict.note_extra(Kind::Added, &place, &shown(after)),
                (_, true) => verdict.note_extra(Kind::Removed, &place, &shown(before)),
                _ => verdict.note_extra(Kind::Changed, &place, &format!("{} to {}", shown(before), shown(after))),
            }
        }
    }
}

fn is_a_list(text: &TextDifference) -> bool {
    text.format == Format::Rows || (text.format == Format::Json && text.before.trim_start().starts_with('['))
}

/// A CSV file may have a column of passwords.
fn is_shown_whole(text: &TextDifference) -> bool {
    text.after.lines().count() <= SHOWN_LINES && text.format != Format::Rows
}

fn is_claimed(record: &Record, claims: &[&Claim]) -> bool {
    claims.iter().any(|claim| {
        let readings = Readings::of(if claim.kind == Kind::Removed { &record.before } else { &record.after });
        claim.texts.iter().any(|text| text.times > 0 && readings.has_line_of(&text.value, text.form))
    })
}
