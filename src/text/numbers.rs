//! Numbers as people write them.

/// A count with its thousands set apart.
pub fn grouped(count: impl Into<i128>) -> String {
    let count = count.into();
    let digits = count.unsigned_abs().to_string();
    let mut text = String::from(if count < 0 { "−" } else { "" });
    for (at, digit) in digits.chars().enumerate() {
        if at > 0 && (digits.len() - at).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// Rounded as by hand, where the formatter alone would take 2.25 to 2.2.
pub fn one_decimal(number: f64) -> String {
    format!("{:.1}", (number * 10.0).round() / 10.0)
}

/// A count of hundredths, with as few decimals as it needs.
pub fn hundredths(count: u64) -> String {
    let number = format!("{}.{:02}", count / 100, count % 100);
    number.trim_end_matches('0').trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_people_write_them() {
        assert_eq!(grouped(-1_234_567), "−1,234,567");
        assert_eq!([2.0 / 3.0, 2.25, 3.0].map(one_decimal), ["0.7", "2.3", "3.0"]);
        assert_eq!([1_000, 220, 5].map(hundredths), ["10", "2.2", "0.05"]);
    }
}
