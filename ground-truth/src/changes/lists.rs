//! An entry that refers to a list stands once for each of its items.

use teachreplay_engine::lists::{refers_to_a_list, spread, spread_all};
use teachreplay_engine::{Template, Values};

use super::{Cells, Changes, Entry, Group, Wanted};

impl Changes {
    /// Puts the items of the lists among `values` in place.
    pub fn spread_entries(&mut self, values: &Values) -> Result<(), String> {
        self.ignore = spread_all(&self.ignore, values)?;
        for mut group in std::mem::take(&mut self.groups) {
            if refers_to_a_list(&group.name, values) {
                self.groups.extend(spread(&group, Group::templates_mut, values)?);
                continue;
            }
            let had_entries = !group.entries.is_empty();
            let each = group.entries.iter().map(|entry| spread(entry, Entry::templates_mut, values));
            group.entries = each.collect::<Result<Vec<_>, _>>()?.concat();
            // With no entries it would speak of the table or the file itself.
            if !(had_entries && group.entries.is_empty()) {
                self.groups.push(group);
            }
        }
        Ok(())
    }
}

impl Group {
    pub fn templates_mut(&mut self) -> Vec<&mut Template> {
        self.entries.iter_mut().flat_map(Entry::templates_mut).chain([&mut self.name]).collect()
    }
}

impl Entry {
    fn templates_mut(&mut self) -> Vec<&mut Template> {
        match self {
            Self::Text(text) => vec![text],
            Self::Row(cells) => templates_in(cells).collect(),
            Self::Change { found_by, to } => templates_in(found_by).chain(templates_in(to)).collect(),
        }
    }
}

fn templates_in(cells: &mut Cells) -> impl Iterator<Item = &mut Template> {
    cells.iter_mut().flat_map(|(_, wanted)| match wanted {
        Wanted::Is(value, _) | Wanted::By(value) => std::slice::from_mut(value),
        Wanted::Contains(parts, _) => parts,
        Wanted::Any => &mut [],
    })
}
