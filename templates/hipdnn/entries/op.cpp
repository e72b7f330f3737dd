{% block factory_case %}
    case {{ op.descriptor_type }}:
        privateDesc = std::make_shared<{{ op.class }}>();
        break;
{% endblock %}

{% block node_factory_case %}
    case NodeAttributes::{{ op.table.name }}:
        return {{ op.class }}::fromNode(nodeT, tensorMap);
{% endblock %}

{% block unpacker_case %}
{%- if let Some(operation_type) = op.operation_type %}
    case {{ operation_type }}:
        return {std::make_shared<graph::{{ op.frontend.node_class }}>(graph::{{ op.frontend.attributes_class }}{}, graphAttrs), {}};
{%- endif %}
{% endblock %}

{% block unpacker_test %}
{%- if let Some(operation_type) = op.operation_type %}
TEST(TestCreateNodeForType, Creates{{ op.frontend.node_class }})
{
    const GraphAttributes graphAttrs;
    auto [node, err] = createNodeForType({{ operation_type }}, graphAttrs);
    EXPECT_EQ(err.code, ErrorCode::OK);
    ASSERT_NE(node, nullptr);
    EXPECT_EQ(node->getNodeType(), NodeType::{{ op.frontend.node_type }});
}
{%- endif %}
{% endblock %}

{% block to_json_case %}
    case data_objects::NodeAttributes::{{ op.table.name }}:
        nodeJson = *node.attributes_as_{{ op.table.name }}();
        break;
{% endblock %}

{% block from_json_case %}
        case data_objects::NodeAttributes::{{ op.table.name }}:
            return to<data_objects::{{ op.table.name }}>(builder, entry).Union();
{% endblock %}

{% block flops_case %}
    case NodeAttributes::{{ op.table.name }}:
        return flopsOf(graph, node.attributes_as_{{ op.table.name }}());
{% endblock %}

{% block graph_method %}
    /// Adds a {{ op.name }} operation to the graph. {{ op.summary() }}
{%- if op.has_optional_output() %}
    /// An optional output exists only if `attributes` holds a tensor for it.
{%- endif %}
    // NOLINTNEXTLINE(readability-identifier-naming)
    {{ op.return_type() }} {{ op.frontend.method }}({% for parameter in op.frontend.parameters %}std::shared_ptr<TensorAttributes> {{ parameter.name }}, {% endfor %}{{ op.frontend.attributes_class }} attributes)
    {
        if(attributes.get_name().empty())
        {
            attributes.set_name("{{ op.name }}_" + std::to_string(_sub_nodes.size()));
        }
{%- for parameter in op.frontend.parameters %}
{%- let setter = op.tensors[parameter.tensor].port.setter %}
{%- if parameter.optional || !op.tensors[parameter.tensor].port.required %}
        if({{ parameter.name }} != nullptr)
        {
            attributes.{{ setter }}(std::move({{ parameter.name }}));
        }
{%- else %}
        attributes.{{ setter }}(std::move({{ parameter.name }}));
{%- endif %}
{%- endfor %}
{%- for tensor in op.ports(true) %}
{%- if tensor.port.required %}
        if({{ tensor.read() }} == nullptr)
        {
            attributes.{{ tensor.port.setter }}(outputTensor(attributes.get_name() + "::{{ tensor.port.enumerator }}"));
        }
{%- endif %}
{%- endfor %}

        const auto nameIfUnnamed = [&attributes](const auto& tensor, const char* suffix)
        {
            if(tensor != nullptr && tensor->get_name().empty())
            {
                tensor->set_name(attributes.get_name() + suffix);
            }
        };
{%- for tensor in op.tensors %}
        nameIfUnnamed({{ tensor.read() }}, "::{{ tensor.port.name.to_uppercase() }}");
{%- endfor %}

{% if op.frontend.returns == Returns::Single %}
        auto result = {{ op.returned()[0].read() }};
{%- else %}
        auto result = std::{% if op.frontend.returns == Returns::Array %}array{% else %}tuple{% endif %}{{ "{" }}{% for tensor in op.returned() %}{{ tensor.read() }}{% if !loop.last %}, {% endif %}{% endfor %}};
{%- endif %}
        _sub_nodes.emplace_back(std::make_shared<{{ op.frontend.node_class }}>(std::move(attributes), graph_attributes));
        return result;
    }
{% endblock %}
