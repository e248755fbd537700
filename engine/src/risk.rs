//! Which steps delete, pay, send or cannot be undone, as far as their words tell.

use crate::names::whole_words;

/// Each risk, with the words on a control that announce it.
const LABELS: [(&str, &str); 4] = [
    (
        "deletes",
        "delete,remove,erase,destroy,drop,purge,wipe,discard,trash,clear all,empty,reset,uninstall,revoke,löschen,entfernen,supprimer,eliminar,borrar,删除,削除,удалить",
    ),
    (
        "pays",
        "pay,payment,buy,purchase,order,checkout,check out,charge,subscribe,upgrade,donate,transfer,withdraw,refund,bid,book,kaufen,bezahlen,payer,acheter,pagar,comprar,支付,购买,購入",
    ),
    (
        "cannot be undone",
        "permanently,forever,irreversible,irreversibly,undone,terminate,deactivate,close account,cancel account,cancel subscription,overwrite,shut down,format",
    ),
    ("sends", "send,submit,publish,post,share,invite,deploy,senden,envoyer,enviar,发送,送信"),
];
const COMMANDS: [(&str, &str); 2] = [
    ("deletes", "rm,rmdir,shred,truncate,drop,delete,dd,mkfs"),
    ("sends", "mail,sendmail,scp,push,post,--data,publish"),
];

/// Phrases in which one of those words announces nothing.
const HARMLESS: [&str; 6] =
    ["reset password", "password reset", "proof of payment", "sort order", "address book", "drop down"];

fn first<'a>(table: &[(&'a str, &str)], text: &str) -> Option<&'a str> {
    let text = HARMLESS.iter().fold(text.to_lowercase(), |text, phrase| text.replace(phrase, ""));
    // Scripts without spaces have no word boundaries to find.
    let has = |word: &str| {
        if word.starts_with(|c| c > '\u{2fff}') {
            text.contains(word)
        } else {
            whole_words(&text, word).next().is_some()
        }
    };
    table.iter().find(|(_, words)| words.split(',').any(has)).map(|(risk, _)| *risk)
}

/// What a control with this label risks, as in `deletes`.
pub fn of_label(label: &str) -> Option<&'static str> {
    first(&LABELS, &label.replace(['-', '_'], " "))
}

/// Like [`of_label`], leaving out mere sending: what no guess may ever lead to.
pub fn red_line(label: &str) -> Option<&'static str> {
    first(&LABELS[..3], &label.replace(['-', '_'], " "))
}

/// What a shell command risks.
pub fn of_command(command: &str) -> Option<&'static str> {
    first(&COMMANDS, command)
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
