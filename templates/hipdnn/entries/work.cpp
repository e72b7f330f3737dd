{% block overload %}
/// `{{ formula }}`
inline std::optional<double> nodeFlops([[maybe_unused]] const Graph& graph, [[maybe_unused]] const {{ SDK }}::{{ op.table.name }}& op)
{
{%- for (index, rank) in flops.ranks %}
{%- let tensor = op.tensors[*index] %}
    const auto* {{ tensor.camel() }}Tensor = tensor(graph, op.{{ tensor.native() }}());
    if(!shaped({{ tensor.camel() }}Tensor, {{ rank }}))
    {
        return std::nullopt;
    }
{%- endfor %}
{%- for index in flops.products %}
{%- let field = op.fields[*index] %}
    if(op.{{ field.native() }}() == nullptr)
    {
        return std::nullopt;
    }
    double {{ self::camel(field.name) }}Product = 1.0;
    for(const auto factor : *op.{{ field.native() }}())
    {
        {{ self::camel(field.name) }}Product *= static_cast<double>(factor);
    }
{%- endfor %}
    return {{ flops.cpp }};
}
{% endblock %}

{% block test_case %}
{%- let (assignments, tensors) = op.work_case() %}
// {{ formula }}
{[] {
     GraphT graph;
{%- for (uid, dims) in tensors %}
     addTensor(graph, {{ uid }}, {{ dims }});
{%- endfor %}
     {{ op.table.name }}T op;
{%- for (member, value) in assignments %}
     op.{{ member }} = {{ value }};
{%- endfor %}
     addNode(graph, op, DataType::FLOAT);
     return graph;
 },
 {{ "{:?}"|format(flops.value) }}}
{% endblock %}
