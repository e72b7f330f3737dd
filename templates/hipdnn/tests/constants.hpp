{% include "../parts/banner.txt" %}

#pragma once

#include <array>
#include <cstdint>

namespace hipdnn_tests::constants
{
{%- for tensor in op.tensors %}

constexpr int64_t {{ op.test_constant(tensor, "UID") }} = {{ tensor.test.uid.value }};
{%- if tensor.test.is_configured %}
constexpr std::array<int64_t, {{ tensor.test.dims.len() }}> {{ op.test_constant(tensor, "DIMS") }} = {{ op.braced(tensor.test.dims) }};
constexpr std::array<int64_t, {{ tensor.test.dims.len() }}> {{ op.test_constant(tensor, "STRIDES") }} = {{ op.braced(tensor.test.strides) }};
{%- endif %}
{%- endfor %}

{% for (name, values) in op.vector_constants() %}
constexpr std::array<int64_t, {{ values.len() }}> {{ name }} = {{ op.braced(values) }};
{%- endfor %}

} // namespace hipdnn_tests::constants
