    static {{ op.frontend.attributes_class }} example()
    {
        {{ op.frontend.attributes_class }} attributes;
{%- for tensor in example.tensors %}
        attributes.{{ tensor.port.setter }}(makeTensor({{ op.test_constant(tensor, "UID") }}));
{%- endfor %}
{%- for array in example.arrays %}
        {{ array.access.assign(array.test_tensors()) }}
{%- endfor %}
{%- for setting in example.settings %}
        {{ setting }}
{%- endfor %}
        return attributes;
    }
