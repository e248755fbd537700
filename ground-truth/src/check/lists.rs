//! A check, or an entry of one, that refers to a list stands once for each of its items.

use teachreplay_engine::lists::{refers_to_a_list, spread};
use teachreplay_engine::{Template, Trouble, Values};

use super::{Check, Source};
use crate::text::Assertion;

impl Check {
    /// Those of `checks` that apply to a case with these `values`, with the items of its lists in place.
    pub fn for_case(checks: &[Self], values: &Values) -> Result<Vec<Self>, Trouble> {
        let mut all = Vec::new();
        for check in checks.iter().filter(|check| check.applies_to(values)) {
            all.extend(check.clone().for_each_item(values).map_err(|why| check.unusable(why))?);
        }
        Ok(all)
    }

    fn for_each_item(mut self, values: &Values) -> Result<Vec<Self>, String> {
        let assertions = std::mem::take(&mut self.text);
        let (of_source, _) = self.own_templates_and_entries();
        if of_source.iter().any(|template| refers_to_a_list(template, values)) {
            // Its assertions and entries are then about the same item.
            return spread(&Self { text: assertions, ..self }, Self::templates_mut, values);
        }

        // Each assertion stands by itself, so that an empty list takes no other with it.
        let mut checks = Vec::new();
        let mut has_lists = false;
        for mut assertion in assertions {
            if template_of(&mut assertion).is_some_and(|template| refers_to_a_list(template, values)) {
                has_lists = true;
                checks.extend(spread(&Self { text: vec![assertion], ..self.clone() }, Self::templates_mut, values)?);
            } else {
                self.text.push(assertion);
            }
        }
        if has_lists && self.text.is_empty() && !(checks.is_empty() && self.asks_more_than_text()) {
            return Ok(checks);
        }
        match &mut self.source {
            Source::Changes(changes) => changes.spread_entries(values)?,
            Source::Sqlite { rows: Some(rows), .. } | Source::Server { rows: Some(rows), .. } => {
                let each = rows.iter().map(|row| spread(row, |cells| cells.iter_mut().collect(), values));
                *rows = each.collect::<Result<Vec<_>, _>>()?.concat();
            }
            _ => {}
        }
        checks.push(self);
        Ok(checks)
    }

    fn asks_more_than_text(&self) -> bool {
        let of_source = match &self.source {
            Source::File(_) => false,
            Source::Command { exit, .. } => *exit != 0,
            Source::Http { status, .. } => status.is_some(),
            Source::Sqlite { rows, .. } | Source::Server { rows, .. } => rows.is_some(),
            Source::Csv { .. } | Source::Changes(_) => true,
        };
        of_source || self.exists.is_some() || self.count.is_some()
    }

    fn templates_mut(&mut self) -> Vec<&mut Template> {
        let (mut own, of_entries) = self.own_templates_and_entries();
        own.extend(of_entries);
        own
    }

    /// The strings of the check itself, and those of its `rows` or of the entries of its `changes`.
    fn own_templates_and_entries(&mut self) -> (Vec<&mut Template>, Vec<&mut Template>) {
        let mut own = Vec::from_iter(&mut self.json);
        own.extend(self.text.iter_mut().filter_map(template_of));
        let mut of_entries = Vec::new();
        match &mut self.source {
            Source::File(subject) | Source::Command { command: subject, .. } => own.push(subject),
            Source::Http { url, headers, .. } | Source::Csv { file: url, cells: headers } => {
                own.push(url);
                own.extend(headers.iter_mut().map(|(_, value)| value));
            }
            Source::Sqlite { file: database, query, rows } | Source::Server { url: database, query, rows, .. } => {
                own.push(database);
                own.extend(query.templates_mut());
                of_entries.extend(rows.iter_mut().flatten().flatten());
            }
            Source::Changes(changes) => {
                own.push(&mut changes.source);
                of_entries.extend(&mut changes.ignore);
                of_entries.extend(changes.groups.iter_mut().flat_map(|group| group.templates_mut()));
            }
        }
        (own, of_entries)
    }
}

fn template_of(assertion: &mut Assertion) -> Option<&mut Template> {
    match assertion {
        Assertion::Equals(it) | Assertion::Contains(it) | Assertion::NotContains(it) => Some(it),
        Assertion::Matches(it) | Assertion::Sha256(it) => Some(it),
        Assertion::Lines(_) | Assertion::Unchanged(_) => None,
    }
}
