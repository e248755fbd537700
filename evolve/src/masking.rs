//! Keeps a file's secrets out of its generations. They are taken from the file again when one is applied.

use std::collections::HashMap;
use std::sync::LazyLock;

use regex::Regex;
use teachreplay_engine::secrets::Secrets;

static PLACEHOLDER: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\[secret \d+\]").expect("a fixed pattern"));

/// Two texts of one file, with the same numbered placeholder wherever the same secret stands.
pub(crate) fn mask(texts: [&str; 2], secrets: &Secrets) -> [String; 2] {
    let mut numbers: HashMap<&str, usize> = HashMap::new();
    texts.map(|text| {
        let (mut masked, mut done) = (String::new(), 0);
        for stretch in secrets.find_in(text) {
            let next = numbers.len() + 1;
            let number = numbers.entry(&text[stretch.clone()]).or_insert(next);
            masked += &format!("{}[secret {number}]", &text[done..stretch.start]);
            done = stretch.end;
        }
        masked + &text[done..]
    })
}

/// `wanted` with its secrets, if `file` is one of the `masked` texts and has them all.
pub(crate) fn unmask(wanted: &str, masked: [&str; 2], file: &str) -> Option<String> {
    let secrets = masked.into_iter().find_map(|text| secrets_in(file, text))?;
    let mut placeholders = PLACEHOLDER.find_iter(wanted);
    let has_all = placeholders.all(|placeholder| secrets.contains_key(placeholder.as_str()));
    has_all.then(|| PLACEHOLDER.replace_all(wanted, |found: &regex::Captures<'_>| secrets[&found[0]]).into())
}

/// What stands in `file` for each placeholder of `masked`, if the two are the same otherwise.
fn secrets_in<'a>(file: &'a str, masked: &'a str) -> Option<HashMap<&'a str, &'a str>> {
    let mut between = PLACEHOLDER.split(masked).peekable();
    let mut rest = file.strip_prefix(between.next()?)?;
    let mut secrets = HashMap::new();
    for placeholder in PLACEHOLDER.find_iter(masked) {
        let next = between.next()?;
        let length = if between.peek().is_none() { rest.strip_suffix(next)?.len() } else { rest.find(next)? };
        if secrets.insert(placeholder.as_str(), &rest[..length]).is_some_and(|earlier| earlier != &rest[..length]) {
            return None;
        }
        rest = &rest[length + next.len()..];
    }
    rest.is_empty().then_some(secrets)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_generation_gets_its_secrets_back_from_the_file() {
        let (base, text) = ("a = 'hunter22'\nSave\nb = 'pears-77'", "b = 'pears-77'\nStore\na = 'hunter22'");
        let [masked_base, masked_text] = mask([base, text], &Secrets::new(["hunter22".into(), "pears-77".into()]));
        assert_eq!(masked_text, "b = '[secret 2]'\nStore\na = '[secret 1]'");
        let masked = [masked_base.as_str(), masked_text.as_str()];
        assert_eq!(unmask(&masked_text, masked, base).as_deref(), Some(text));
        assert_eq!(unmask(&masked_base, masked, text).as_deref(), Some(base));
        assert_eq!(unmask(&masked_text, masked, &base.replace("Save", "Send")), None);
    }
}
