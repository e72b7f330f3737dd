//! A column of numbers in less memory than its text.
//!
//! Most readings are small whole numbers, often `0`, which as `f64` would take four times the room
//! that they have in the file. Each is stored in base 128, with two codes set aside.

const BLANK: u64 = 0;
const FLOAT: u64 = 1;
const FIRST_INTEGER: u64 = 2;
/// Up to here, every whole number is exactly an `f64`.
const MAX_INTEGER: f64 = (1u64 << 53) as f64;

/// The dispatches that are unpacked, and computed on, at a time.
pub const BLOCK: usize = 4096;

/// One counter's readings, packed in blocks.
#[derive(Default, PartialEq)]
pub struct Column {
    blocks: Vec<Vec<u8>>,
    count: usize,
}

impl Column {
    pub fn push(&mut self, number: f64) {
        if self.count.is_multiple_of(BLOCK) {
            if let Some(full) = self.blocks.last_mut() {
                full.shrink_to_fit();
            }
            self.blocks.push(Vec::new());
        }
        let bytes = &mut self.blocks[self.count / BLOCK];
        self.count += 1;
        let is_integer = (0.0..MAX_INTEGER).contains(&number) && number == (number as u64) as f64;
        let mut code = if is_integer {
            number as u64 + FIRST_INTEGER
        } else if number.is_nan() {
            BLANK
        } else {
            FLOAT
        };
        if code == FLOAT {
            bytes.push(FLOAT as u8);
            bytes.extend(number.to_le_bytes());
            return;
        }
        while code >= 0x80 {
            bytes.push(code as u8 | 0x80);
            code >>= 7;
        }
        bytes.push(code as u8);
    }

    pub fn values(&self) -> Vec<f64> {
        (0..self.blocks.len()).flat_map(|block| self.block(block)).collect()
    }

    pub fn block(&self, block: usize) -> Vec<f64> {
        let mut values = Vec::with_capacity(BLOCK.min(self.count));
        let (mut bytes, mut code, mut shift) = (self.blocks[block].iter().copied(), 0, 0);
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

impl FromIterator<f64> for Column {
    fn from_iter<I: IntoIterator<Item = f64>>(numbers: I) -> Self {
        let mut column = Self::default();
        for number in numbers {
            column.push(number);
        }
        column
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_come_back_exactly() {
        let numbers = [0.0, 125.0, 126.0, 8.1097e14, -3.0, 0.1, f64::NAN, f64::INFINITY, 1e300];
        let column = Column::from_iter(numbers);
        assert_eq!(
            column.values().into_iter().map(f64::to_bits).collect::<Vec<_>>(),
            numbers.map(f64::to_bits)
        );
    }
}
