{% block factory_case %}
    case {{ op.descriptor_type }}:
        privateDesc = std::make_shared<{{ op.class }}>();
        break;
{% endblock %}

{% block node_factory_case %}
    case NodeAttributes::{{ op.table }}:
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
    case data_objects::NodeAttributes::{{ op.table }}:
        nodeJson = *node.attributes_as_{{ op.table }}();
        break;
{% endblock %}

{% block from_json_case %}
        case data_objects::NodeAttributes::{{ op.table }}:
            return to<data_objects::{{ op.table }}>(builder, entry).Union();
{% endblock %}

{% block flops_case %}
    case NodeAttributes::{{ op.table }}:
        return flopsOf(graph, node.attributes_as_{{ op.table }}());
{% endblock %}

{% block graph_method %}
    /// Adds a {{ op.name }} operation to the graph. {{ op.summary }}
{%- if method.has_optional_output %}
    /// An optional output exists only if `attributes` holds a tensor for it.
{%- endif %}
    {% if method.returned_list.is_some() %}std::vector<std::shared_ptr<TensorAttributes>>{% else %}{% match method.returns %}
{%- when Returns::Single %}std::shared_ptr<TensorAttributes>
{%- when Returns::Array %}std::array<std::shared_ptr<TensorAttributes>, {{ method.returned.len() }}>
{%- when Returns::Tuple %}std::tuple<{% for _ in method.returned %}std::shared_ptr<TensorAttributes>{% if !loop.last %},
               {% endif %}{% endfor %}>
{%- endmatch %}{% endif %}
        {{ op.frontend.method }}( // NOLINT(readability-identifier-naming)
{%- for parameter in method.parameters %}
            std::shared_ptr<TensorAttributes> {{ parameter.name }},
{%- endfor %}
            {{ op.frontend.attributes_class }} attributes)
    {
        if(attributes.get_name().empty())
        {
            attributes.set_name("{{ op.name }}_" + std::to_string(_sub_nodes.size()));
        }
{%- for parameter in method.parameters %}
{%- let setter = parameter.tensor.port.setter %}
{%- if parameter.may_be_null %}
        if({{ parameter.name }} != nullptr)
        {
            attributes.{{ setter }}(std::move({{ parameter.name }}));
        }
{%- else %}
        attributes.{{ setter }}(std::move({{ parameter.name }}));
{%- endif %}
{%- endfor %}
{%- for tensor in op.outputs %}
{%- if tensor.port.required %}
        if(attributes.{{ tensor.port.getter }}() == nullptr)
        {
            attributes.{{ tensor.port.setter }}(outputTensor(attributes.get_name() + "::{{ tensor.port.enumerator }}"));
        }
{%- endif %}
{%- endfor %}
{%- if !op.tensors.is_empty() %}

        const auto nameIfUnnamed = [&attributes](const auto& tensor, const char* suffix)
        {
            if(tensor != nullptr && tensor->get_name().empty())
            {
                tensor->set_name(attributes.get_name() + suffix);
            }
        };
{%- for tensor in op.tensors %}
        nameIfUnnamed(attributes.{{ tensor.port.getter }}(), "::{{ tensor.name_suffix }}");
{%- endfor %}
{%- endif %}

{% if let Some(list) = method.returned_list %}
        auto result = attributes.{{ list.access.value }};
{%- else if method.returns == Returns::Single %}
        auto result = attributes.{{ method.returned[0].port.getter }}();
{%- else %}
        auto result = std::{% if method.returns == Returns::Array %}array{% else %}tuple{% endif %}{{ "{" }}{% for tensor in method.returned %}attributes.{{ tensor.port.getter }}(){% if !loop.last %}, {% endif %}{% endfor %}};
{%- endif %}
        _sub_nodes.emplace_back(std::make_shared<{{ op.frontend.node_class }}>(std::move(attributes), graph_attributes));
        return result;
    }
{% endblock %}
