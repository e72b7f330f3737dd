//! The number formats, as the reference sees them. They share no code with the kernels' own.

use std::cmp::Ordering;

use rocsmith_tuning::types::DataType;

/// A float of at most 16 bits.
struct Narrow {
    mantissa: u32,
    bias: i32,
    sign: u64,
    /// The code of the largest finite value.
    largest: u64,
    nan: u64,
    has_infinity: bool,
}

fn narrow(data_type: DataType) -> Option<Narrow> {
    let (mantissa, bias, largest, nan, has_infinity) = match data_type {
        DataType::H => (10, 15, 0x7bff, 0x7e00, true),
        DataType::B => (7, 127, 0x7f7f, 0x7fc0, true),
        DataType::F8 | DataType::F8B8 => (3, 7, 0x7e, 0x7f, false),
        DataType::B8 | DataType::B8F8 => (2, 15, 0x7b, 0x7f, true),
        DataType::F8N | DataType::F8B8N => (3, 8, 0x7f, 0x80, false),
        DataType::B8N | DataType::B8F8N => (2, 16, 0x7f, 0x80, false),
        _ => return None,
    };
    let sign = if largest < 0x80 { 0x80 } else { 0x8000 };
    Some(Narrow { mantissa, bias, sign, largest, nan, has_infinity })
}

fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// The value that some bits of a type stand for.
#[inline]
pub fn decode(data_type: DataType, bits: u64) -> f64 {
    let Some(format) = narrow(data_type) else {
        return match data_type {
            DataType::D => f64::from_bits(bits),
            DataType::I => f64::from(bits as i32),
            DataType::I8 => f64::from(bits as i8),
            _ => f64::from(f32::from_bits(bits as u32)),
        };
    };
    let code = bits & (format.sign - 1);
    let size = if format.has_infinity && code == format.largest + 1 {
        f64::INFINITY
    } else if code > format.largest || bits == format.nan {
        f64::NAN
    } else {
        let exponent = if code >> format.mantissa == 0 { 1 } else { code >> format.mantissa };
        let significand = code - ((exponent - 1) << format.mantissa);
        significand as f64 * power_of_two(exponent as i32 - format.bias - format.mantissa as i32)
    };
    // Signs are random, so a branch on them would be mispredicted half of the time.
    f64::from_bits(size.to_bits() | u64::from(bits & format.sign != 0) << 63)
}

/// Rounds to nearest, with ties to even. Integers and 8-bit floats saturate.
pub fn encode(data_type: DataType, value: f64) -> u64 {
    let Some(format) = narrow(data_type) else {
        return match data_type {
            DataType::D => value.to_bits(),
            DataType::I => u64::from(value.round_ties_even() as i32 as u32),
            DataType::I8 => u64::from(value.round_ties_even() as i8 as u8),
            _ => u64::from((value as f32).to_bits()),
        };
    };
    if value.is_nan() {
        return format.nan;
    }
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023).max(1 - format.bias);
    let significand =
        (value.abs() * power_of_two(format.mantissa as i32 - exponent)).round_ties_even();
    let code = (((exponent + format.bias - 1) as u64) << format.mantissa)
        .saturating_add(significand as u64);
    let code = code.min(format.largest + u64::from(format.sign > 0x80));
    let has_negative_zero = format.nan != format.sign;
    code | (format.sign * u64::from(value.is_sign_negative() & ((code > 0) | has_negative_zero)))
}

/// A value rounded to a type.
pub fn round(data_type: DataType, value: f64) -> f64 {
    decode(data_type, encode(data_type, value))
}

/// The values of an 8-bit float on either side of a value. Both are the value if the type has it.
pub fn neighbours(data_type: DataType, value: f64) -> [f64; 2] {
    let code = encode(data_type, value.abs());
    let nearest = decode(data_type, code);
    let other = match value.abs().partial_cmp(&nearest) {
        Some(Ordering::Less) => decode(data_type, code - 1),
        Some(Ordering::Greater) if nearest < largest(data_type) => decode(data_type, code + 1),
        _ => nearest,
    };
    let [a, b] = [nearest, other].map(|size| size.copysign(value));
    if a < b { [a, b] } else { [b, a] }
}

/// The largest finite value of a type.
pub fn largest(data_type: DataType) -> f64 {
    match (narrow(data_type), data_type) {
        (Some(format), _) => decode(data_type, format.largest),
        (None, DataType::S) => f32::MAX.into(),
        (None, _) => round(data_type, f64::MAX),
    }
}

/// The smallest and the largest subnormal.
pub fn subnormals(data_type: DataType) -> [f64; 2] {
    let wide = if data_type == DataType::D { 52 } else { 23 };
    let mantissa = narrow(data_type)
        .map_or(if data_type.is_integer() { 1 } else { wide }, |format| format.mantissa);
    [1, (1 << mantissa) - 1].map(|bits| decode(data_type, bits))
}

/// The relative error of one operation in a type that sums are kept in.
pub fn epsilon(data_type: DataType) -> f64 {
    match data_type {
        DataType::D => f64::EPSILON,
        DataType::I => 0.0,
        _ => f32::EPSILON.into(),
    }
}

#[cfg(test)]
mod tests {
    use float8::{F8E4M3, F8E5M2};
    use half::{bf16, f16};

    use super::*;

    #[test]
    fn a_value_lies_between_its_neighbours() {
        assert_eq!(neighbours(DataType::F8N, 1.05), [1.0, 1.125]);
        assert_eq!(neighbours(DataType::F8N, -1.1), [-1.125, -1.0]);
        assert_eq!(neighbours(DataType::B8N, 3.0), [3.0, 3.0]);
        assert_eq!(neighbours(DataType::F8N, 1e6), [240.0, 240.0]);
    }

    fn same(ours: f64, theirs: f64) -> bool {
        ours.to_bits() == theirs.to_bits() || ours.is_nan() && theirs.is_nan()
    }

    /// Every code, and the values at and on both sides of the middle between each two.
    fn agrees(data_type: DataType, value_of: impl Fn(u16) -> f64, rounded: impl Fn(f32) -> f64) {
        for code in 0..=u16::MAX >> (16 - 8 * data_type.bytes()) {
            let value = value_of(code);
            assert!(same(decode(data_type, code.into()), value), "{data_type} {code:#x}");
            let middle = (value / 2.0 + value_of(code.wrapping_add(1)) / 2.0) as f32;
            for near in [value as f32, middle.next_down(), middle, middle.next_up()] {
                let (ours, theirs) = (round(data_type, near.into()), rounded(near));
                assert!(
                    !near.is_finite() || same(ours, theirs),
                    "{data_type} {near}: {ours} {theirs}"
                );
            }
        }
    }

    #[test]
    fn formats_agree_with_the_half_and_float8_crates() {
        agrees(
            DataType::H,
            |bits| f16::from_bits(bits).to_f64(),
            |value| f16::from_f32(value).to_f64(),
        );
        agrees(
            DataType::B,
            |bits| bf16::from_bits(bits).to_f64(),
            |value| bf16::from_f32(value).to_f64(),
        );
        agrees(
            DataType::F8,
            |bits| F8E4M3::from_bits(bits as u8).to_f64(),
            |value| F8E4M3::from_f32(value).to_f64(),
        );
        // E5M2 is the upper byte of a half.
        agrees(
            DataType::B8,
            |bits| f16::from_bits(bits << 8).to_f64(),
            |value| F8E5M2::from_f32(value).to_f64(),
        );
        assert_eq!([round(DataType::H, 1e6), round(DataType::F8, -1e6)], [f64::INFINITY, -448.0]);
    }

    #[test]
    fn fnuz_formats_are_the_ocp_ones_halved_with_one_more_binade() {
        for (fnuz, top) in
            [(DataType::F8N, &[240.0][..]), (DataType::B8N, &[32768.0, 40960.0, 49152.0, 57344.0])]
        {
            let ocp = (0..0x80)
                .map(|code| decode(fnuz.ocp(), code) / 2.0)
                .filter(|half| half.is_finite());
            let table: Vec<f64> = ocp.chain(top.iter().copied()).collect();
            assert_eq!(table.len(), 0x80);
            for (code, &value) in (0..).zip(&table) {
                assert_eq!((decode(fnuz, code), encode(fnuz, value)), (value, code));
                assert_eq!(encode(fnuz, -value), if code == 0 { 0 } else { code | 0x80 });
            }
            assert!(decode(fnuz, 0x80).is_nan() && round(fnuz, f64::INFINITY) == table[0x7f]);
        }
    }
}
