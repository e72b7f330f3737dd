{%- let suite = "Test{}Attributes"|format(op.frontend.file_stem) -%}
{%- let class = op.frontend.attributes_class -%}
{% include "../parts/banner.txt" %}

#include <gtest/gtest.h>
#include <hipdnn_frontend/attributes/{{ op.frontend.attributes_header }}.hpp>

using namespace hipdnn_frontend;
using namespace hipdnn_frontend::graph;

TEST({{ suite }}, StartsWithItsDefaults)
{
    const {{ class }} attributes{};
    EXPECT_TRUE(attributes.inputs.empty());
    EXPECT_TRUE(attributes.outputs.empty());
{%- for field in op.fields %}
{%- if let Some(initial) = field.initial() %}
    EXPECT_EQ({{ field.access.read("attributes") }}, {{ initial }});
{%- else %}
    EXPECT_EQ({{ field.access.read("attributes") }}, {{ field.member_type() }}());
{%- endif %}
{%- endfor %}
    EXPECT_TRUE(attributes == {{ class }}());
    EXPECT_TRUE(attributes.logicallyEquals({{ class }}()));
}

TEST({{ suite }}, KeepsEachTensorApart)
{
    {{ class }} attributes;
{%- for tensor in op.tensors %}
    const auto {{ tensor.camel() }}Tensor = std::make_shared<TensorAttributes>();
    attributes.{{ tensor.port.setter }}({{ tensor.camel() }}Tensor);
{%- endfor %}

{% for tensor in op.tensors %}
    EXPECT_EQ({{ tensor.read() }}, {{ tensor.camel() }}Tensor);
{%- endfor %}
    EXPECT_EQ(attributes.inputs.size(), {{ op.ports(false).len() }}U);
    EXPECT_EQ(attributes.outputs.size(), {{ op.ports(true).len() }}U);
}
{%- for (field, value) in op.changed_values() %}

TEST({{ suite }}, StoresAndCompares{{ self::pascal(field.name) }})
{
    const auto value = {{ value }};
    {{ class }} attributes;
    {{ field.access.assign("value") }}
    EXPECT_EQ({{ field.access.read("attributes") }}, value);
    EXPECT_TRUE(attributes == {{ class }}(attributes));
    EXPECT_FALSE(attributes == {{ class }}());
    EXPECT_FALSE(attributes.logicallyEquals({{ class }}()));
}
{%- endfor %}
{%- for array in op.arrays %}

TEST({{ suite }}, StoresAndCompares{{ self::pascal(array.name) }})
{
    const std::vector<std::shared_ptr<TensorAttributes>> tensors = {std::make_shared<TensorAttributes>()};
    {{ class }} attributes;
    {{ array.access.assign("tensors") }}
    EXPECT_EQ({{ array.access.read("attributes") }}, tensors);
    EXPECT_TRUE(attributes == {{ class }}(attributes));
    EXPECT_FALSE(attributes == {{ class }}());
}
{%- endfor %}
