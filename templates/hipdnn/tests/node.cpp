{%- let suite = "Test{}Node"|format(op.frontend.file_stem) -%}
{%- let class = op.frontend.attributes_class -%}
{%- let example = op.example() -%}
{% include "../parts/banner.txt" %}

#include <hipdnn_frontend/node/{{ op.frontend.file_stem }}Node.hpp>

{% include "parts/frontend_head.cpp" %}

class {{ suite }} : public ::testing::Test
{
protected:
{% include "parts/frontend_tensors.cpp" %}

{% include "parts/example.cpp" %}

    /// The copy shares its tensors, so the caller sees what the node infers.
    static Error validate({{ class }} attributes)
    {
        {{ op.frontend.node_class }} node(std::move(attributes), GraphAttributes());
        HIPDNN_CHECK_ERROR(node.pre_validate_node());
        return node.infer_properties_node();
    }
};

TEST_F({{ suite }}, HasItsTypeAndGathersEveryTensor)
{
    const {{ op.frontend.node_class }} node(example(), GraphAttributes());
    EXPECT_EQ(node.getNodeType(), NodeType::{{ op.frontend.node_type }});

    std::unordered_set<Tensor> tensors;
    node.gather_hipdnn_tensors(tensors);
    EXPECT_EQ(tensors.size(), {{ example.tensor_count(false) + example.tensor_count(true) }}U);
    EXPECT_EQ(node.getNodeInputTensorAttributes().size(), {{ example.tensor_count(false) }}U);
    EXPECT_EQ(node.getNodeOutputTensorAttributes().size(), {{ example.tensor_count(true) }}U);
}

TEST_F({{ suite }}, GivesEachOutputDimsAndStrides)
{
    const auto attributes = example();
    const auto error = validate(attributes);
    ASSERT_TRUE(error.is_good()) << error.err_msg;
{%- for (tensor, _, dims) in example.outputs %}
    EXPECT_EQ({{ tensor.read() }}->get_dim(), (std::vector<int64_t>{{ dims }}));
    EXPECT_TRUE({{ tensor.read() }}->validate().is_good());
{%- endfor %}
}
{%- for tensor in op.tensors %}
{%- if tensor.port.required %}

TEST_F({{ suite }}, Needs{{ tensor.pascal() }}Tensor)
{
    auto attributes = example();
    attributes.{{ tensor.map() }}.erase({{ class }}::{{ tensor.side() }}Names::{{ tensor.port.enumerator }});
    EXPECT_EQ(validate(attributes).code, ErrorCode::ATTRIBUTE_NOT_SET);
}
{%- endif %}
{%- endfor %}
{%- for tensor in op.sized_inputs() %}

TEST_F({{ suite }}, Needs{{ tensor.pascal() }}Dims)
{
    auto attributes = example();
    attributes.{{ tensor.port.setter }}(std::make_shared<TensorAttributes>());
    EXPECT_EQ(validate(attributes).code, ErrorCode::ATTRIBUTE_NOT_SET);
}
{%- endfor %}
{%- for (tensor, rule, _) in example.outputs %}
{%- if rule.dims.is_none() %}

TEST_F({{ suite }}, AsksTheCallerFor{{ tensor.pascal() }}Dims)
{
    auto attributes = example();
    attributes.{{ tensor.port.setter }}(std::make_shared<TensorAttributes>());
    const auto error = validate(attributes);
    EXPECT_EQ(error.code, ErrorCode::ATTRIBUTE_NOT_SET);
    EXPECT_NE(error.err_msg.find("dims of {{ tensor.name }}"), std::string::npos) << error.err_msg;
}
{%- else %}

TEST_F({{ suite }}, NeverOverwrites{{ tensor.pascal() }}Dims)
{
    const std::vector<int64_t> odd = {1, 1, 1, 1, 1, 1, 1009};
    const auto attributes = example();
    {{ tensor.read() }}->set_dim(odd);
    const auto error = validate(attributes);
    EXPECT_EQ({{ tensor.read() }}->get_dim(), odd) << error.err_msg;
{%- if rule.is_binding %}
    EXPECT_EQ(error.code, ErrorCode::INVALID_VALUE);
{%- endif %}
}
{%- endif %}
{%- endfor %}
{%- if !example.invalid_settings.is_empty() %}

TEST_F({{ suite }}, RefusesValuesThatBreakItsRules)
{
    {{ class }} attributes;
{%- for spoiler in example.invalid_settings %}

    attributes = example();
    {{ spoiler }}
    EXPECT_TRUE(validate(attributes).is_bad());
{%- endfor %}
}
{%- endif %}
