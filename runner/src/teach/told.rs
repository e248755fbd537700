//! What a rehearsal has found out, in the words that the command line and the MCP server share.

use teachreplay_reports::counted;
use teachreplay_teach::Rehearsed;

/// A line for the whole, and one for each mend, each step that was left out and each note. A failure is not among them.
pub(crate) fn rehearsal_in_words(rehearsed: &Rehearsed) -> String {
    let Rehearsed { held, steps, tried, .. } = rehearsed;
    let count = if held == steps { counted(*steps, "step") } else { format!("{held} of {}", counted(*steps, "step")) };
    let others = if tried.is_empty() { String::new() } else { format!(", and other values for {}", tried.join(", ")) };
    let mut text = format!("rehearsed {count}{others}\n");
    for (kind, lines) in
        [("mended", &rehearsed.mended), ("not rehearsed", &rehearsed.left_out), ("warning", &rehearsed.notes)]
    {
        text.extend(lines.iter().map(|line| format!("  {kind}: {}\n", line.replace('\n', "\n    "))));
    }
    text
}
