// ---- Activations. The smooth ones are all built on the sigmoid, in single precision.

DEVICE float sigmoid(float x) { return __builtin_amdgcn_rcpf(1 + __builtin_amdgcn_exp2f(x * -1.44269504f)); }

// GELU's usual approximation is x (1 + tanh u) / 2, which is x sigmoid(2u).
constexpr float GELU_LINEAR = 2 * 0.797884561f, GELU_CUBIC = GELU_LINEAR * 0.044715f;
DEVICE float gelu_gate(float x) { return sigmoid(x * (GELU_LINEAR + GELU_CUBIC * x * x)); }
DEVICE float gelu_slope(float x) {
  const float gate = gelu_gate(x);
  return gate + x * gate * (1 - gate) * (GELU_LINEAR + 3 * GELU_CUBIC * x * x);
}

DEVICE Vec<Number, STORE_WIDTH> activate(const Problem &p, Vec<Number, STORE_WIDTH> values) {
  const Number a = Compute::encode(p.activation_a), b = Compute::encode(p.activation_b), zero = 0;
  const auto each = [&](auto function) INLINED {
    UNROLLED for (int i = 0; i < STORE_WIDTH; ++i) values[i] = Compute::encode(function(values[i]));
    return values;
  };
  switch (p.activation) {
{%- for activation in activations %}
  case {{ activation.code }}:  // {{ activation.name }}
    return each([&](Number x) INLINED { return {{ activation.formula }}; });
{%- endfor %}
  default:
    return values;
  }
}
