//! Where a text counts as standing in another: `Ann` is not in `Anna`, nor `paid` in `Unpaid`.

use unicode_normalization::char::is_combining_mark;

use crate::computer::Occurrence;

/// What stands between two tokens even without a space, as in `Ann,Bob` or `Ann(admin)`.
const SEPARATORS: [char; 30] = [
    ',', ';', ':', '|', '(', ')', '[', ']', '{', '}', '"', '“', '”', '„', '«', '»', '·', '•', '—', '…', '、', '，',
    '。', '：', '；', '（', '）', '「', '」', '！',
];
/// What changes the meaning of the token that it begins, as in `-5`, `.env` or `/tmp`.
const PREFIXES: [char; 10] = ['-', '−', '–', '+', '.', '/', '\\', '~', '_', '±'];
/// What changes the meaning of the token that it ends, as in `C++`, `5%` or `docs/`.
const SUFFIXES: [char; 9] = ['-', '+', '#', '%', '/', '\\', '~', '_', '°'];

fn is_letter(c: char) -> bool {
    c.is_alphanumeric() || is_combining_mark(c)
}

/// How often `tokens` stand whole in `text`. This is the rule for the `text` of a target.
pub(crate) fn count_whole(text: &str, tokens: &str) -> usize {
    let (Some(first), Some(last)) = (tokens.chars().next(), tokens.chars().next_back()) else { return 0 };
    let is_whole = |(start, _): &(usize, &str)| {
        let before = text[..*start].chars().rev();
        let after = text[start + tokens.len()..].chars();
        ends_token(first, before, &PREFIXES) && ends_token(last, after, &SUFFIXES)
    };
    text.match_indices(tokens).filter(is_whole).count()
}

/// Whether a token ends at its character `edge`. `beyond` is the text on that side, from the nearest character on.
fn ends_token(edge: char, beyond: impl Iterator<Item = char>, affixes: &[char]) -> bool {
    let attached: Vec<char> = beyond.take_while(|c| !c.is_whitespace()).take(8).collect();
    let Some(next) = attached.first() else { return true };
    let inside_number = matches!(attached[..], [',' | ':', digit, ..] if digit.is_numeric() && edge.is_numeric());
    if inside_number {
        return false;
    }
    if SEPARATORS.contains(&edge) {
        return true;
    }
    let goes_on = attached.iter().take_while(|c| !SEPARATORS.contains(c)).any(|c| is_letter(*c));
    // In `-$5` the sign stands before the currency.
    let signed = matches!(attached[..], ['$' | '€' | '£' | '¥', '-' | '−', ..]);
    !goes_on && !signed && !affixes.contains(next)
}

/// Whether `text` neither begins inside a word or number, nor ends inside a number. This is the rule for the `text`
/// of a condition.
pub(crate) fn stands_clear(before: &str, text: &str, after: &str) -> bool {
    let (Some(first), Some(last)) = (text.chars().next(), text.chars().next_back()) else { return false };
    let before: Vec<char> = before.chars().rev().collect();
    let after: Vec<char> = after.chars().collect();
    let begins_inside = match before[..] {
        [previous, ..] if is_in_word(previous) => is_in_word(first),
        ['.' | ',', previous, ..] => previous.is_numeric() && first.is_numeric(),
        ['-' | '\'' | '’', previous, ..] if is_in_word(previous) => previous.is_alphabetic() && first.is_alphabetic(),
        ['-' | '−', ..] => first.is_numeric(),
        _ => false,
    };
    let ends_inside = match after[..] {
        ['.' | ',', next, ..] | [next, ..] => last.is_numeric() && next.is_numeric(),
        [] => false,
    };
    !begins_inside && !ends_inside
}

/// Whether `c` is a letter or digit of a script that puts spaces between its words.
fn is_in_word(c: char) -> bool {
    let thai_to_khmer = matches!(c, '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}');
    let chinese_or_japanese = matches!(c, '\u{2e80}'..='\u{9fff}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..);
    is_letter(c) && !thai_to_khmer && !chinese_or_japanese
}

/// Whether a page whose text is `shown` meets the condition `text = wanted`.
pub fn shows_text(shown: &str, wanted: &str) -> bool {
    let places = Occurrence::all(shown, wanted);
    places.iter().any(|place| stands_clear(&place.before, wanted, &place.after))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::computer::Occurrence;

    #[test]
    fn a_token_is_found_only_whole() {
        for (tokens, texts) in [
            ("Kim", &["(Kim),", "Kim.", "'Kim'", "Name:Kim", "Ann,Kim", "@Kim", "⭐Kim", "Kim(admin)", "Kim*"][..]),
            ("5", &["#5", "$5", "5.", "5, 6", "No. 5!"]),
            ("Total:", &["Total:5"]),
        ] {
            for text in texts {
                assert_eq!(count_whole(text, tokens), 1, "{tokens} in {text}");
            }
        }
        for (tokens, texts) in [
            ("ann@x.org", &["jo+ann@x.org", "jo.ann@x.org", "ann@x.org.uk", "jo=ann@x.org"][..]),
            ("5", &["-5", "1.5", ".5", "5%", "5,000", "12:5", "-$5", "5/6", "15", "5+"]),
            ("readme.md", &["docs/readme.md", "docs\\readme.md", "readme.md~", "_readme.md"]),
            ("C", &["C++", "C#", "C&A"]),
            ("$5", &["-$5", "US$5"]),
            ("Ann", &["Anna", "Ann-Marie", "Ann's"]),
            ("", &["anything"]),
        ] {
            for text in texts {
                assert_eq!(count_whole(text, tokens), 0, "{tokens} in {text}");
            }
        }
    }

    #[test]
    fn a_condition_may_end_inside_a_word_and_nowhere_else() {
        for (text, shown, holds) in [
            ("paid", "Unpaid", false),
            ("paid", "non-paid", false),
            ("paid", "Unpaid, then paid", true),
            ("11 item", "11 items", true),
            ("1 item", "11 items", false),
            ("5 kg", "1.5 kg", false),
            ("5 kg", "net -5 kg", false),
            ("12", "INV-12", true),
            ("Total: 1", "Total: 12", false),
            ("Total: 1", "Total: 1,200", false),
            ("Total: 1", "Total: 1. Thanks", true),
            ("保存", "已保存", true),
            ("Saved", "✓Saved", true),
        ] {
            let places = Occurrence::all(shown, text);
            assert_eq!(places.iter().any(|it| stands_clear(&it.before, text, &it.after)), holds, "{text} in {shown}");
        }
    }
}
