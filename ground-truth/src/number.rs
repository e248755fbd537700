//! Numbers as they are compared.

/// Without the zeros that end a fraction.
pub(crate) fn unpadded(number: &str) -> &str {
    let has_fraction = number.rsplit_once('.').is_some_and(|(_, digits)| digits.bytes().all(|it| it.is_ascii_digit()));
    if has_fraction { number.trim_end_matches('0').trim_end_matches('.') } else { number }
}
