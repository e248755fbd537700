//! Checks that tell whether the source of a check has been touched at all.

use super::{Check, Source};
use crate::changes::{Changes, Listing};

impl Check {
    /// Checks that hold for as long as what this one reads is as it was. Of a database, that is the tables which its
    /// query names. Where others write to the same source meanwhile, only what this check itself finds is compared.
    pub fn of_its_source(&self, has_other_writers: bool) -> Vec<Self> {
        let unchanged = self.as_unchanged();
        let of_changes = |changes| Self { source: Source::Changes(changes), text: Vec::new(), ..unchanged.clone() };
        match &self.source {
            Source::Changes(own) if own.is_exact => {
                vec![of_changes(Changes::listing(&own.source, &own.ignore, Listing::All))]
            }
            // It allows for any change to what it does not name.
            Source::Changes(own) => {
                vec![of_changes(Changes::listing(&own.source, &own.ignore, Listing::Of(Box::new(own.clone()))))]
            }
            Source::File(file) | Source::Csv { file, .. } => {
                vec![of_changes(Changes::listing(file, &[], Listing::All))]
            }
            Source::Sqlite { file: store, query, .. } | Source::Server { url: store, query, .. }
                if !has_other_writers =>
            {
                let tables = Listing::OfQuery(query.sql.to_string());
                vec![of_changes(Changes::listing(store, &[], tables)), unchanged]
            }
            // The rest of the answer may differ each time.
            Source::Http { .. } | Source::Command { .. } if self.json.is_some() => {
                vec![Self { json: self.json.clone(), ..unchanged.clone() }, unchanged]
            }
            _ => vec![unchanged],
        }
    }
}
