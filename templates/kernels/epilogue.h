// ---- The epilogue, for STORE_WIDTH elements of a column of D.

using Run = Vec<Number, STORE_WIDTH>;

// Where a run starts, and how many of its elements are inside the matrix.
struct Span {
  unsigned row, column, count;

  DEVICE bool is_whole() const { return A::MULTIPLE % STORE_WIDTH == 0 || count == STORE_WIDTH; }
  DEVICE unsigned long offset(unsigned ld) const { return (unsigned long)column * ld + row; }

  // Past the edge it repeats the last element.
  template <class Format> DEVICE Run gather(const typename Format::Bits *from, unsigned stride) const {
    Vec<typename Format::Bits, STORE_WIDTH> bits;
    UNROLLED for (unsigned i = 0; i < STORE_WIDTH; ++i) bits[i] = from[least(i, count - 1) * stride];
    return convert<Format, Compute, STORE_WIDTH>(bits);
  }

  template <class Format> DEVICE Run read(const typename Format::Bits *matrix, unsigned ld) const {
    if (!is_whole()) return gather<Format>(matrix + offset(ld), 1);
    return convert<Format, Compute, STORE_WIDTH>(load<STORE_WIDTH>(matrix + offset(ld)));
  }

  // From a vector with an element for each row, or for each column.
  template <class Format> DEVICE Run factors(const void *vector, unsigned long first, bool along_n) const {
    return gather<Format>((const typename Format::Bits *)vector + first + (along_n ? column : row), !along_n);
  }

  // Past the edge it writes the first element again, which needs no branches.
  template <class Format> DEVICE void write(typename Format::Bits *matrix, unsigned ld, Run values) const {
    const auto bits = convert<Compute, Format, STORE_WIDTH>(values);
    if (is_whole()) return store<STORE_WIDTH>(matrix + offset(ld), bits);
    UNROLLED for (unsigned i = 0; i < STORE_WIDTH; ++i)
      matrix[offset(ld) + (i < count ? i : 0)] = i < count ? bits[i] : bits[0];
  }
};
{%- for choice in type_choices %}

template <class Use> DEVICE auto with_{{ choice.tensor }}_format(const Problem &p, Use use) {
{%- for (code, format) in choice.others %}
  if (p.{{ choice.tensor }}_type == {{ code }}) return use({{ format }}());
{%- endfor %}
  return use({{ choice.first }}());
}
{%- endfor %}

DEVICE Number scalar(const void *address) { return *(const Number *)address; }

// The values of D, ahead of its scale and its rounding.
DEVICE Run results(const Problem &p, unsigned batch, Span span, Vec<Sum, STORE_WIDTH> sums) {
  Run values = __builtin_convertvector(sums, Run) * Number(p.alpha);
{%- match problem.scale_ab %}
{%- when Scaling::Scalar %}
  values *= scalar(p.scale_a) * scalar(p.scale_b);
{%- when Scaling::Vector %}
  values *= span.factors<Compute>(p.scale_a, 0, false) * span.factors<Compute>(p.scale_b, 0, true);
{%- when Scaling::Off %}
{%- endmatch %}
{%- if let Some(along_n) = scale_along_n %}
  values *= span.factors<Compute>(p.scale_alpha, 0, {{ along_n }});
{%- endif %}
{%- if problem.beta %}
  const Number beta = Number(p.beta){% if problem.scale_cd %} * scalar(p.scale_c){% endif %};
  if (p.beta != 0) values += beta * span.read<Dest>(matrix<Dest>(p.c, p.stride_c, batch), p.ldc);
{%- endif %}
{%- if let Some(along_n) = bias_along_n %}
  values += with_bias_format(p, [&](auto format) INLINED {
    return span.factors<decltype(format)>(p.bias, p.stride_bias * batch, {{ along_n }});
  });
{%- endif %}
{%- if let Some(format) = formats.e %}
  auto *e = ({{ format }}::Bits *)p.e + p.stride_d * batch;
{%- if problem.gradient %}
  if (p.activation != 0) values *= activate(p, span.read<{{ format }}>(e, p.ldd));
{%- else %}
  span.write<{{ format }}>(e, p.ldd, values);
{%- endif %}
{%- endif %}
{%- if activates && !problem.gradient %}
  values = activate(p, values);
{%- endif %}
{%- if !problem.gate_types.is_empty() %}
  const Run gate = with_gate_format(p, [&](auto format) INLINED {
    using Format = decltype(format);
    return span.read<Format>((const typename Format::Bits *)p.gate + p.stride_d * batch, p.ldd);
  });
  values = gate * values + gate;
{%- endif %}
  return values;
}
