// ---- Number formats: the `Bits` in memory, and the way to and from arithmetic.

template <class T> struct Native {
  using Bits = T;
  static DEVICE T decode(T bits) { return bits; }
  template <class U> static DEVICE T encode(U value) { return T(value); }
};
using F32 = Native<float>;
using F64 = Native<double>;

// Rounds to nearest and saturates. The upper bound is the last that a float holds exactly.
template <class T, int LOW, int HIGH, int FLOAT_HIGH> struct Integer {
  using Bits = T;
  static DEVICE int decode(T bits) { return bits; }
  static DEVICE T encode(int value) { return T(least(most(value, LOW), HIGH)); }
  static DEVICE T encode(float value) {
    return T(least(most(__builtin_rintf(value), float(LOW)), float(FLOAT_HIGH)));
  }
};
using I8 = Integer<signed char, -128, 127, 127>;
using I32 = Integer<int, -2147483647 - 1, 2147483647, 2147483520>;

struct F16 {
  using Bits = _Float16;
  static DEVICE float decode(Bits bits) { return bits; }
  static DEVICE Bits encode(float value) { return Bits(value); }
};

// Drops the last DROPPED bits, rounding to nearest and ties to even.
template <int DROPPED> constexpr unsigned rounded(unsigned bits) {
  return (bits + (1u << (DROPPED - 1)) - 1 + (bits >> DROPPED & 1)) >> DROPPED;
}

struct BF16 {
  using Bits = unsigned short;
  static DEVICE float decode(Bits bits) { return __builtin_bit_cast(float, unsigned(bits) << 16); }
  static DEVICE Bits encode(float value) {
    return value != value ? 0x7fc0 : rounded<16>(__builtin_bit_cast(unsigned, value));
  }
};
{%- if has_float8 %}

// It saturates at the code LARGEST. A fnuz format has no -0, whose code is its one NaN.
template <int MANTISSA, int BIAS, unsigned LARGEST, bool FNUZ> struct Float8 {
  using Bits = unsigned char;
  static constexpr float power(int exponent) { return __builtin_bit_cast(float, (127 + exponent) << 23); }

  static DEVICE float decode(Bits bits) {
    const unsigned code = bits & 0x7f;
    float size = __builtin_bit_cast(float, code << (23 - MANTISSA)) * power(127 - BIAS);
    if (FNUZ ? bits == 0x80 : code > LARGEST) size = code == 0x7c ? __builtin_inff() : __builtin_nanf("");
    return bits & 0x80 ? -size : size;
  }

  static DEVICE Bits encode(float value) {
    const unsigned bits = __builtin_bit_cast(unsigned, value);
    const float size = __builtin_fabsf(value);
    const unsigned normal = rounded<23 - MANTISSA>(bits & 0x7fffffff) - ((127 - BIAS) << MANTISSA);
    const unsigned code = size < power(1 - BIAS)
                              ? unsigned(__builtin_rintf(size * power(BIAS - 1 + MANTISSA)))
                              : least(normal, LARGEST);
    if (value != value) return FNUZ ? 0x80 : 0x7f;
    return FNUZ && code == 0 ? 0 : code | (bits >> 24 & 0x80);
  }
};
using E4M3 = Float8<3, 7, 0x7e, false>;
using E5M2 = Float8<2, 15, 0x7b, false>;
using E4M3FNUZ = Float8<3, 8, 0x7f, true>;
using E5M2FNUZ = Float8<2, 16, 0x7f, true>;
{%- endif %}

template <class From, class To, int N>
DEVICE Vec<typename To::Bits, N> convert(Vec<typename From::Bits, N> values) {
  if constexpr (__is_same(From, To)) {
    return values;
  } else {
    Vec<typename To::Bits, N> converted;
    UNROLLED for (int i = 0; i < N; ++i) converted[i] = To::encode(From::decode(values[i]));
    return converted;
  }
}
