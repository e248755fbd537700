//! Which record shows a text: what `within = { text = "Ann" }` means.
//!
//! The page reports the smallest element that holds both the text and a wanted element, such as a Delete button. That
//! is Ann's row if the button is hers. If she has no button, it is the whole list, and the button is Bob's. The rules
//! here tell the two apart, by the markup and by where things stand.

use crate::computer::layout::{Layout, Part, Rect};
use crate::computer::{Element, Handle, MESSAGE_ROLES, RECORD_ROLES};

const HEADINGS: [&str; 7] = ["dt", "h1", "h2", "h3", "h4", "h5", "h6"];

/// The parts from the root down to one of them.
type Path<'a> = Vec<&'a Part>;

/// The holders that belong to the same wanted elements.
#[derive(Debug, PartialEq)]
struct Record {
    texts: Vec<String>,
    members: Vec<Handle>,
}

impl Rect {
    fn shares_line(self, other: Self) -> bool {
        let overlap = self.bottom.min(other.bottom) - self.top.max(other.top);
        overlap > (self.bottom - self.top).min(other.bottom - other.top) / 3.0
    }

    fn shares_column(self, other: Self) -> bool {
        self.right.min(other.right) - self.left.max(other.left) > 1.0
    }
}

impl Part {
    /// Whether the two are built alike, as the records of one list are. The cells of a row are parts of one record.
    fn is_like(&self, other: &Self) -> bool {
        let is_cell = matches!(self.tag.as_str(), "td" | "th") || self.role.ends_with("cell");
        let begin_alike = self.first_child.is_some() && self.first_child == other.first_child;
        self.tag == other.tag && !is_cell && (self.class == other.class || begin_alike)
    }

    fn is_record(&self) -> bool {
        RECORD_ROLES.contains(&self.role.as_str())
    }

    fn is_title(&self) -> bool {
        self.role == "heading" || matches!(self.tag.as_str(), "legend" | "caption" | "summary" | "dt")
    }

    /// Its other parts that are built like `part`, and show words.
    fn peers_of<'a>(&'a self, part: &'a Self) -> impl Iterator<Item = &'a Self> {
        self.parts.iter().filter(move |other| !std::ptr::eq(*other, part) && other.has_words && other.is_like(part))
    }

    /// The path to it and to each part in it, in page order.
    fn paths(&self) -> Vec<Path<'_>> {
        let mut paths = vec![vec![self]];
        for inner in self.parts.iter().flat_map(Self::paths) {
            paths.push([vec![self], inner].concat());
        }
        paths
    }
}

fn last<'a>(path: &[&'a Part]) -> &'a Part {
    path[path.len() - 1]
}

/// Whether a text with these surroundings is in just one record, which has a wanted element.
pub(crate) fn are_one_record(layouts: &[Layout]) -> bool {
    let records: Vec<Record> = layouts.iter().flat_map(Layout::records).collect();
    matches!(&records[..], [only] if !only.members.is_empty())
}

impl Layout {
    /// Puts records in place of the surroundings among `scopes`, and leaves each of the `wanted` elements only within
    /// the record that it belongs to. With `text_alone` unset, the scope has a role or a name, and stays as it is.
    pub fn resolve(&self, text_alone: bool, scopes: &mut Vec<Element>, wanted: &mut [Element]) {
        let Some(at) = scopes.iter().position(|scope| Some(scope.handle) == self.root.handle) else { return };
        let root = scopes[at].clone();
        let records = self.records();
        if !text_alone {
            let is_member = |handle| records.iter().any(|record| record.members.contains(&handle));
            let strangers = wanted.iter_mut().filter(|element| !is_member(element.handle));
            strangers.for_each(|element| element.ancestors.retain(|up| *up != root.handle));
            return;
        }
        let mut found = Vec::new();
        for (number, record) in records.iter().enumerate() {
            // Several records in one element have no elements of their own, so they count down from the last handle.
            let spare = Handle(u64::MAX - (root.handle.0 << 12) - number as u64);
            let handle = if records.len() == 1 { root.handle } else { spare };
            found.push(Element { handle, text: record.texts.join(" | "), ..root.clone() });
        }
        for element in wanted.iter_mut().filter(|element| element.ancestors.contains(&root.handle)) {
            element.ancestors.retain(|up| *up != root.handle);
            let own = records.iter().zip(&found).filter(|(record, _)| record.members.contains(&element.handle));
            element.ancestors.splice(0..0, own.map(|(_, scope)| scope.handle));
        }
        scopes.splice(at..=at, found);
    }

    fn records(&self) -> Vec<Record> {
        let paths = self.root.paths();
        let mut records: Vec<Record> = Vec::new();
        for (holder_at, holder) in paths.iter().enumerate() {
            let Some(text) = &last(holder).shows else { continue };
            let mut members = Vec::new();
            for (wanted_at, wanted) in paths.iter().enumerate().filter(|(_, path)| last(path).wanted) {
                if self.belongs(holder, wanted) && !is_under_another_heading(&paths, holder_at, wanted_at) {
                    members.extend(last(wanted).handle);
                }
            }
            match records.iter_mut().find(|record| record.members == members) {
                Some(record) => record.texts.push(text.clone()),
                None => records.push(Record { texts: vec![text.clone()], members }),
            }
        }
        records
    }

    /// Whether the element at the end of `wanted` belongs to the record that shows the text at the end of `holder`.
    fn belongs(&self, holder: &Path<'_>, wanted: &Path<'_>) -> bool {
        let shared = holder.iter().zip(wanted).take_while(|(a, b)| std::ptr::eq(**a, **b)).count();
        let junction = holder[shared - 1];
        // The elements around the wanted one that do not hold the text.
        let apart = &wanted[shared.min(wanted.len() - 1)..wanted.len() - 1];
        let titles = holder.iter().any(|part| part.is_title());

        let in_another_record = apart.iter().any(|part| part.is_record() && part.has_words);
        let has_a_record_of_its_own = holder[shared..].iter().any(|part| part.is_record());
        if has_a_record_of_its_own || (in_another_record && (!titles || junction.is_record())) {
            return false;
        }
        let (Some(own), Some(other)) = (holder.get(shared), wanted.get(shared)) else { return true };
        if self.root.is_record() {
            return true;
        }
        // Two cards side by side: the text is in one, and the wanted element is in the next.
        if other.has_words && own.is_like(other) {
            return false;
        }
        let one_of_a_list = self
            .beside
            .iter()
            .any(|it| it.has_words && it.is_like(&self.root) && it.child_count == self.root.child_count);
        if one_of_a_list {
            return true;
        }
        let is_message = holder.iter().any(|part| MESSAGE_ROLES.contains(&part.role.as_str()));
        let is_page = matches!(junction.tag.as_str(), "html" | "body") || junction.role == "main";
        if other.has_words && (is_message || (is_page && !titles)) {
            return false;
        }
        let in_a_list =
            wanted[shared..].windows(2).any(|pair| pair[1].has_words && pair[0].peers_of(pair[1]).count() > 0);
        (titles || !in_a_list) && !stands_with_a_peer(junction, own, last(wanted).rect)
    }
}

/// Whether, in a grid whose cells are all siblings, `wanted` is in the line or column of another record than `own`.
fn stands_with_a_peer(grid: &Part, own: &Part, wanted: Rect) -> bool {
    if own.rect.shares_line(wanted) {
        return false;
    }
    grid.peers_of(own).any(|peer| {
        let in_its_line = peer.rect.shares_line(wanted) && peer.rect.shares_column(own.rect);
        let in_its_column =
            peer.rect.shares_line(own.rect) && peer.rect.shares_column(wanted) && !own.rect.shares_column(wanted);
        in_its_line || in_its_column
    })
}

/// Whether a heading begins another section between the text and the wanted element. Both are places in `paths`.
fn is_under_another_heading(paths: &[Path<'_>], holder: usize, wanted: usize) -> bool {
    let tag = |at: &usize| last(&paths[*at]).tag.as_str();
    let headings: Vec<usize> = (0..paths.len()).filter(|at| HEADINGS.contains(&tag(at))).collect();
    let Some(own) = headings.iter().rfind(|at| **at <= holder).filter(|_| headings.len() > 1) else { return false };
    headings.iter().rfind(|at| **at <= wanted && tag(at) <= tag(own)) != Some(own)
}
