{% block node %}
// Only for a {{ op.frontend.node_class }} written by hand. Include <hipdnn_frontend/detail/{{ op.frontend.node_stem }}Unpacker.hpp>, and add:
{% include "../parts/unpack_override.cpp" %}
{% endblock %}

{% block packer %}
// Only for a packer written by hand. Before it finalizes the descriptor:
{% include "../parts/pack_name.cpp" %}
{% endblock %}

{% block descriptor %}
// Only for a {{ op.class }} written by hand. Give it a `std::string _name` that answers HIPDNN_ATTR_OPERATION_NAME_EXT, answer HIPDNN_ATTR_OPERATION_TYPE_EXT, and add:
namespace sdk = hipdnn_flatbuffers_sdk::data_objects;

{% include "../parts/from_node.cpp" %}
{% endblock %}

{% block schema %}
// In {{ op.schema_stem }}.fbs, the tensors as the config describes them. Declare each attribute, as in `attribute "cache_uid";`.
{%- for tensor in op.tensors %}
    {{ tensor.fbs_field }}: long{% if !tensor.required %} = null{% endif %} (cache_uid{% if tensor.data_dependent %}, work_data_dependent{% endif %}{% if tensor.port.is_output %}, output_tensor{% endif %});
{%- endfor %}
{%- for array in op.arrays %}
    {{ array.fbs_field }}: [long] (cache_uid{% if array.data_dependent %}, work_data_dependent{% endif %}{% if array.is_output %}, output_tensor{% endif %});
{%- endfor %}
{% endblock %}
