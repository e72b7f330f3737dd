//! A column of numbers in less memory than its text.
//!
//! Most readings are small whole numbers, often `0`, which as `f64` would take four times the room
//! that they have in the file. Each is stored in base 128, with two codes set aside.

const BLANK: u64 = 0;
const FLOAT: u64 = 1;
const FIRST_INTEGER: u64 = 2;
/// Up to here, every whole number is exactly an `f64`.
const MAX_INTEGER: f64 = (1u64 << 53) as f64;

#[derive(Default)]
pub struct Column(Vec<u8>);

impl Column {
    pub fn push(&mut self, number: f64) {
        let is_integer = (0.0..MAX_INTEGER).contains(&number) && number == (number as u64) as f64;
        let mut code = if is_integer {
            number as u64 + FIRST_INTEGER
        } else if number.is_nan() {
            BLANK
        } else {
            FLOAT
        };
        if code == FLOAT {
            self.0.push(FLOAT as u8);
            self.0.extend(number.to_le_bytes());
            return;
        }
        while code >= 0x80 {
            self.0.push(code as u8 | 0x80);
            code >>= 7;
        }
        self.0.push(code as u8);
    }

    pub fn values(&self, count: usize) -> Vec<f64> {
        let mut values = Vec::with_capacity(count);
        let (mut bytes, mut code, mut shift) = (self.0.iter().copied(), 0, 0);
        while let Some(byte) = bytes.next() {
            code |= u64::from(byte & 0x7f) << shift;
            shift += 7;
            if byte < 0x80 {
                values.push(match code {
                    BLANK => f64::NAN,
                    FLOAT => f64::from_le_bytes(std::array::from_fn(|_| {
                        bytes.next().unwrap_or_default()
                    })),
                    _ => (code - FIRST_INTEGER) as f64,
                });
                (code, shift) = (0, 0);
            }
        }
        values
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back_exactly() {
        let numbers = [0.0, 125.0, 126.0, 8.1097e14, -3.0, 0.1, f64::NAN, f64::INFINITY, 1e300];
        let mut column = Column::default();
        numbers.into_iter().for_each(|number| column.push(number));
        assert_eq!(
            column.values(0).into_iter().map(f64::to_bits).collect::<Vec<_>>(),
            numbers.map(f64::to_bits)
        );
    }
}
