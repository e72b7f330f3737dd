# Settings that neither the starter ops nor upstream's use.
operation:
  name: Rare
  class_name: RareOperationDescriptor
  fbs_table: RareAttributes
  fbs_generated_header: rare_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_RARE_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_RARE_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_RARE
  has_compute_data_type: false
  error_label: "a \"quoted\" label */ ??/ \\"
  frontend:
    packer_function: packIt
    unpacker_function: unpackIt
    node_class: Unusual
    attributes_class: UnusualSettings
    attributes_filename: Odd
    node_type_enum: NodeType::RARE
    node_attributes_union_type: RareAttributes
    inputs: [{ name: hint, required: false, enum_value: 7 }, { name: x, getter_name: source }]
    outputs: [y, z]
    graph_return_outputs: [z]
  tensor_fields:
    - { name: hint, fbs_field: hint_tensor_uid, attr_suffix: HINT, required: false }
    - { name: x, fbs_field: x_tensor_uid, attr_suffix: X, expected_data_type: FLOAT }
    - { name: y, fbs_field: y_tensor_uid, attr_suffix: Y, output_tensor: true }
    - { name: z, fbs_field: z_tensor_uid, attr_suffix: Z, output_tensor: true }
  tensor_array_fields:
    - { name: parts, fbs_field: parts_tensor_uid, attr_name: RARE_PARTS, frontend_getter: all_parts, required: true }
  data_fields:
    - { name: is_virtual, fbs_field: virtual, attr_name: RARE_VIRTUAL, type: bool, frontend_getter: is_virtual }
    - { name: limit, fbs_field: limit, attr_name: RARE_LIMIT, type: scalar_float, frontend_getter: limit_of() }
    - { name: least, fbs_field: least, attr_name: RARE_LEAST, type: scalar_int64, frontend_getter: get_least() }
    - { name: sizes, fbs_field: sizes, attr_name: RARE_SIZES, type: vector_int64, frontend_getter: sizes }
    - name: edge  # An enum that exists, and is not listed.
      fbs_field: edge
      attr_name: RARE_EDGE
      type: mode
      frontend_getter: get_edge()
      default_value: EdgeMode::REFLECT
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::EdgeMode
      backend_type_name: HIPDNN_TYPE_EDGE_MODE_EXT
      backend_setter: setEdgeMode
      backend_getter: getEdgeMode
      backend_converter: toBackendEdgeMode
      frontend_inverse_converter: fromHipdnnEdgeMode
      test_c_type: hipdnnEdgeMode_t
      test_enum_value: CLAMP
      test_alt_enum_value: REFLECT
      test_backend_value: HIPDNN_EDGE_CLAMP
    - &only
      name: only
      fbs_field: only
      attr_name: RARE_ONLY
      type: mode
      fbs_optional: true
      frontend_getter: get_only()
      frontend_type: Lonely
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::Only
      mode_sentinel: none
      backend_type_name: HIPDNN_TYPE_ONLY
      backend_setter: setOnly
      backend_getter: getOnly
      backend_converter: toBackendOnly
      frontend_inverse_converter: fromHipdnnOnly
      test_c_type: hipdnnOnly_t
      test_enum_value: ALONE
      test_backend_value: HIPDNN_ONLY_1
      enum_def:
        backend_header: HipdnnOnly.h
        backend_prefix: HIPDNN_ONLY_
        values: [{ name: "1", value: -3, frontend_name: ALONE, sdk_name: SOLE }]
    - { <<: *only, name: again, fbs_field: again, attr_name: RARE_AGAIN, frontend_getter: again }
  extra_data_type_fields:
    - { name: storage, attr_name: RARE_STORAGE }
  infer_properties:
    strategy: reduction
    outputs: { z: "(is_virtual || !has(hint) && sizes.size > 1 ? sizes : [-(-2)]) + x.dims[-1:]" }
    dimension_formula: "*/ #error \\"
  validation:
    required_input_dims: [hint, x, y]
    checks:
      - limit * x.rank > 0.1 == (only == ALONE)
      - (x.rank > 9 == has(hint)) != true || parts.size - 1 >= min(sizes) / max(sizes)
  work_model:
    flops: (x.dims[0] + 1.5) * product(sizes) / (2 * limit)
  test_data:
    tensor_uids: { hint: -1, x: 0, y: 1, z: 2 }
    tensor_configs:
      x: { dims: [6, 4], strides: [1, 6] }
      y: { dims: [6, 1], strides: [1, 6] }
    field_values: { limit: "2.5F", is_virtual: "true", least: [7] }
