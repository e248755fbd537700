//! What the HTML report and a trace have in common: one file that works offline, with its data as JSON.

use std::io::{self, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};

const STYLES: [&str; 2] = [include_str!("../assets/report.css"), include_str!("../assets/trace/trace.css")];
const DATA_START: &str = "<script type=\"application/json\" id=\"";
const DATA_END: &str = "</script>";

pub(crate) struct Page {
    /// It has the places `{policy}` and `<!-- assets -->`.
    pub html: &'static str,
    pub script: &'static str,
}

impl Page {
    /// Its policy lets no other script run and nothing be loaded, also in the frames that show snapshots.
    pub fn write(&self, out: &mut dyn Write, data: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let hash = BASE64_STANDARD.encode(Sha256::digest(self.script));
        let policy = format!(
            "default-src 'none'; img-src data:; font-src data:; style-src 'unsafe-inline' data:; \
             script-src 'sha256-{hash}'; base-uri 'none'; form-action 'none'"
        );
        let (head, tail) = self.html.split_once("<!-- assets -->").unwrap_or_default();
        write!(out, "{}<style>\n{}</style>\n", head.replace("{policy}", &policy), STYLES.concat())?;
        data(out)?;
        write!(out, "<script type=\"module\">{}</script>{tail}", self.script)
    }
}

/// Writes JSON for the page's script, on one line. With no `<` in it, nothing in the data can end its element.
pub(crate) fn write_data(out: &mut dyn Write, id: &str, json: &str) -> io::Result<()> {
    writeln!(out, "{DATA_START}{id}\">{}{DATA_END}", json.replace('<', "\\u003c"))
}

/// The id and the JSON of a line that [`write_data`] wrote.
pub(crate) fn read_data(line: &str) -> Option<(&str, &str)> {
    let (id, json) = line.strip_prefix(DATA_START)?.strip_suffix(DATA_END)?.split_once("\">")?;
    id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-').then_some((id, json))
}
