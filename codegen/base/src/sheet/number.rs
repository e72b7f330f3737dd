//! Numbers in cells. `1,234` may be a fraction or a thousand and more, so it is read as a fraction
//! only if the rest of the file shows that to be right.

use super::Sheet;
use super::fault::Fault;
use super::marks::Marks;

const BLANKS: [&str; 4] = ["", "n/a", "na", "none"];

/// A number whose whole part is exact, even above 2^53.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Exact {
    pub whole: i128,
    pub fraction: f64,
    /// Whether its last whole digits were never written, as in `8.1097E+14`.
    pub is_rounded: bool,
}

impl Sheet<'_> {
    /// A cell of the current row as a number. A blank one is NaN.
    pub fn number(&self, column: usize) -> Result<f64, Fault> {
        // Nearly every cell is a few digits.
        let bytes = self.bytes(column);
        if (1..16).contains(&bytes.len()) && bytes.iter().all(u8::is_ascii_digit) {
            let whole = bytes.iter().fold(0, |whole, digit| whole * 10 + u64::from(digit - b'0'));
            return Ok(whole as f64);
        }
        let text = self.text(column);
        if BLANKS.iter().any(|blank| text.eq_ignore_ascii_case(blank)) {
            return Ok(f64::NAN);
        }
        let Ok(number) = text.replacen(',', ".", 1).parse() else {
            let message = format!("`{}` is not a number", &text[..text.floor_char_boundary(40)]);
            return Err(self.fault(
                Some(column),
                message,
                "correct it, and use no thousands separators",
            ));
        };
        self.note_mark(column, &text);
        Ok(number)
    }

    /// A cell of the current row as a number that loses no digit. A blank one is `None`.
    pub fn exact(&self, column: usize) -> Result<Option<Exact>, Fault> {
        let text = self.text(column);
        if let Ok(whole) = text.parse::<u64>() {
            return Ok(Some(Exact { whole: whole.into(), fraction: 0.0, is_rounded: false }));
        }
        if self.number(column)?.is_nan() {
            return Ok(None);
        }
        let out_of_range =
            || self.fault(Some(column), format!("`{text}` is out of range"), "correct it");
        exact(&text).map(Some).ok_or_else(out_of_range)
    }

    /// Fails if a number that has been read could mean two things. The end of the file does this.
    pub fn settle_numbers(&self) -> Result<(), Fault> {
        let Marks { point, comma, assumes_point } = &*self.marks.borrow();
        let is_point = (point.is_proved || *assumes_point) && !comma.is_proved;
        let is_comma = comma.is_proved && !point.is_proved;
        match (&point.doubt, &comma.doubt) {
            (Some(doubt), _) if !is_point => Err(doubt.clone()),
            (_, Some(doubt)) if !is_comma => Err(doubt.clone()),
            _ => Ok(()),
        }
    }

    fn note_mark(&self, column: usize, text: &str) {
        let Some((whole, rest)) = text.trim_start_matches(['-', '+']).split_once(['.', ',']) else {
            return;
        };
        let marks = &mut *self.marks.borrow_mut();
        let evidence = if text.contains('.') { &mut marks.point } else { &mut marks.comma };
        let may_be_thousands = (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && rest.len() == 3
            && rest.bytes().all(|byte| byte.is_ascii_digit());
        if !may_be_thousands {
            evidence.is_proved = true;
        } else if evidence.doubt.is_none() {
            let message = format!("`{text}` may be a fraction or have a thousands separator");
            let cure = "save the file without those, and with commas between its cells";
            evidence.doubt = Some(self.fault(Some(column), message, cure));
        }
    }
}

/// Moves the decimal mark by the exponent, and reads the digits on each side of it.
fn exact(text: &str) -> Option<Exact> {
    const MAX_DIGITS: usize = 20;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (before, after) = mantissa.split_once(['.', ',']).unwrap_or((mantissa, ""));
    let before = before.trim_start_matches('+');
    let digits = format!("{before}{after}");
    let mark = before.len().checked_add_signed(exponent.parse().ok()?)?;
    if mark > MAX_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let padded = format!("{digits:0<mark$}");
    let (whole, fraction) = padded.split_at(mark);
    Some(Exact {
        whole: format!("0{whole}").parse().ok()?,
        fraction: format!("0.{fraction}").parse().ok()?,
        is_rounded: digits.len() < mark,
    })
}
