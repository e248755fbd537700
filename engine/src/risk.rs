//! Which steps delete, pay, send or cannot be undone, as far as their words tell.

pub use crate::computer::limits::{GuessLimits, RedLine};
use crate::names::{Meaning, has_words, whole_words};

/// A risk, with the words that announce it.
struct Risk {
    name: &'static str,
    words: &'static [&'static str],
}

#[rustfmt::skip]
const DELETES: Risk = Risk { name: "deletes", words: &[
    "delete", "remove", "erase", "destroy", "drop", "purge", "wipe", "discard", "trash", "clear all", "empty", "reset",
    "uninstall", "revoke", "löschen", "entfernen", "supprimer", "eliminar", "borrar", "删除", "削除", "удалить",
    "🗑", "🚮",
] };
#[rustfmt::skip]
const PAYS: Risk = Risk { name: "pays", words: &[
    "pay", "payment", "buy", "purchase", "order", "checkout", "check out", "charge", "subscribe", "upgrade", "donate",
    "transfer", "withdraw", "refund", "bid", "book", "kaufen", "bezahlen", "payer", "acheter", "pagar", "comprar",
    "支付", "购买", "購入", "💳",
] };
#[rustfmt::skip]
const FINAL: Risk = Risk { name: "cannot be undone", words: &[
    "permanently", "forever", "for good", "irreversible", "irreversibly", "undone", "terminate", "deactivate",
    "close account", "cancel account", "cancel subscription", "overwrite", "shut down", "format",
] };
const SENDS: Risk = Risk {
    name: "sends",
    words: &[
        "send", "submit", "publish", "post", "share", "invite", "deploy", "senden", "envoyer", "enviar", "发送", "送信",
    ],
};
const COMMANDS: [Risk; 2] = [
    Risk { name: "deletes", words: &["rm", "rmdir", "shred", "truncate", "drop", "delete", "dd", "mkfs"] },
    Risk { name: "sends", words: &["mail", "sendmail", "scp", "push", "post", "--data", "publish"] },
];
/// Fewer words than on a label: in an icon's name or an address, `drop` or `order` says nothing.
const MARKUP: Risk = Risk {
    name: "deletes",
    words: &["trash", "trashcan", "bin", "garbage", "delete", "remove", "destroy", "erase", "purge", "wipe"],
};

/// Phrases in which one of those words announces nothing.
const HARMLESS: [&str; 6] =
    ["reset password", "password reset", "proof of payment", "sort order", "address book", "drop down"];

/// The first of `risks` that `text` announces.
fn announced(risks: &[Risk], text: &str) -> Option<&'static str> {
    let mut text = text.to_lowercase();
    for phrase in HARMLESS {
        text = text.replace(phrase, "");
    }
    let has = |word: &&str| {
        // Pictures, and scripts without spaces, have no word boundaries to find.
        let unspaced = word.starts_with(|c| c > '\u{2fff}');
        if unspaced { text.contains(word) } else { whole_words(&text, word).next().is_some() }
    };
    risks.iter().find(|risk| risk.words.iter().any(has)).map(|risk| risk.name)
}

/// Whether a control with this name turns a question down, which is safe whatever it asks.
pub fn declines(name: &str) -> bool {
    const ANSWERS: [&str; 4] = ["close", "cancel", "no", "×"];
    const PHRASES: [&str; 6] = ["not now", "no thanks", "dismiss", "later", "skip", "decline"];
    let answer = Meaning::of(name).words;
    ANSWERS.contains(&answer.as_str()) || PHRASES.iter().any(|phrase| has_words(&answer.to_lowercase(), phrase))
}

/// What a control with this label risks, as in `deletes`.
pub fn of_label(label: &str) -> Option<&'static str> {
    announced(&[DELETES, PAYS, FINAL, SENDS], &label.replace(['-', '_'], " "))
}

/// Like [`of_label`], leaving out mere sending: what no guess may ever lead to.
pub fn red_line(label: &str) -> Option<&'static str> {
    announced(&[DELETES, PAYS, FINAL], &label.replace(['-', '_'], " "))
}

/// Like [`red_line`] for an icon's name or an address, as in `icon-trash` or `/users/7/delete`.
pub fn red_line_in_markup(markup: &str) -> Option<&'static str> {
    announced(&[MARKUP], &crate::names::words_without_digits(markup).join(" "))
}

/// What a shell command risks.
pub fn of_command(command: &str) -> Option<&'static str> {
    announced(&COMMANDS, command)
}

/// Like [`red_line`] for a sentence, whose verbs are inflected: "This erases your claims".
pub fn red_line_in_sentence(sentence: &str) -> Option<&'static str> {
    let sentence =
        sentence.to_lowercase().replace("lost", "erase").replace("lose", "erase").replace("undo ", "undone ");
    let stems = |word: &str| {
        let bare =
            ["s", "es", "d", "ed", "ing", "ion", "al"].into_iter().filter_map(|ending| word.strip_suffix(ending));
        bare.flat_map(|stem| [stem.to_owned(), format!("{stem}e")]).collect::<Vec<_>>()
    };
    red_line(&sentence)
        .or_else(|| sentence.split(|c: char| !c.is_alphanumeric()).flat_map(stems).find_map(|stem| red_line(&stem)))
}
