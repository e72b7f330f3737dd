//! What unquoted text means to PyYAML, which upstream's tools read these files with.

/// A scalar as the type that it stands for.
#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(&'a str),
}

/// Two `.nan`s are equal here, as they are the same data.
impl PartialEq for Scalar<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b || a.is_nan() && b.is_nan(),
            (Self::Text(a), Self::Text(b)) => a == b,
            _ => false,
        }
    }
}

impl<'a> Scalar<'a> {
    /// The meaning of unquoted text.
    pub fn of_plain(text: &'a str) -> Self {
        match text {
            _ if Self::is_null(text) => Self::Null,
            "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => {
                Self::Bool(true)
            }
            "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => {
                Self::Bool(false)
            }
            ".nan" | ".NaN" | ".NAN" => Self::Float(f64::NAN),
            ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => Self::Float(f64::INFINITY),
            "-.inf" | "-.Inf" | "-.INF" => Self::Float(f64::NEG_INFINITY),
            _ => Self::number(text).unwrap_or(Self::Text(text)),
        }
    }

    pub(super) fn is_null(text: &str) -> bool {
        text.len() <= 4 && matches!(text, "" | "~" | "null" | "Null" | "NULL")
    }

    fn number(text: &str) -> Option<Self> {
        if !matches!(text.as_bytes(), [b'0'..=b'9' | b'-' | b'+' | b'.', ..]) {
            return None;
        }
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
        // Nearly every number is a small decimal one. A leading zero means another base.
        if (unsigned == "0" || !unsigned.starts_with('0'))
            && let Ok(value) = text.parse()
        {
            return Some(Self::Int(value));
        }
        // Only a number with no sign may start at its point.
        let digits = text.strip_prefix('.').unwrap_or(unsigned);
        if !digits.starts_with(|first: char| first.is_ascii_digit()) {
            return None;
        }
        let sign = if text.starts_with('-') { -1 } else { 1 };
        if unsigned.contains('.') {
            return Some(Self::Float(f64::from(sign) * float(unsigned)?));
        }
        let whole = i128::from(sign) * integer(unsigned)?;
        Some(whole.try_into().map_or(Self::Float(whole as f64), Self::Int))
    }
}

fn integer(text: &str) -> Option<i128> {
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        [b'0', ..] => (8, text),
        _ => return base_60(text),
    };
    in_radix(digits, radix)
}

fn in_radix(digits: &str, radix: u32) -> Option<i128> {
    let digits = digits.replace('_', "");
    digits
        .chars()
        .all(|digit| digit.is_digit(radix))
        .then(|| i128::from_str_radix(&digits, radix).ok())?
}

/// A decimal number, or one such as `1:30`, which is 90.
fn base_60(text: &str) -> Option<i128> {
    let mut places = text.split(':');
    let mut value = in_radix(places.next()?, 10)?;
    for place in places {
        let is_short = place.len() <= 2 && !place.contains('_');
        let digit = in_radix(place, 10).filter(|&digit| is_short && digit < 60)?;
        value = value.checked_mul(60)?.checked_add(digit)?;
    }
    Some(value)
}

fn float(text: &str) -> Option<f64> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "+0"));
    let (whole, fraction) = mantissa.split_once('.')?;
    // `1.5e3` is text, for want of a sign.
    if !exponent.starts_with(['-', '+']) || exponent.contains('_') {
        return None;
    }
    if !whole.contains(':') {
        return text.replace('_', "").parse().ok();
    }
    let fraction: f64 = format!("0.{}", fraction.replace('_', "")).parse().ok()?;
    (mantissa == text).then_some(base_60(whole)? as f64 + fraction)
}
