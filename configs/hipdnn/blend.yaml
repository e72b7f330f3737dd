# Broadcasting, a list of tensors, and rules for what each mode allows.
operation:
  name: Blend
  class_name: BlendOperationDescriptor
  fbs_table: BlendAttributes
  fbs_generated_header: blend_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_BLEND_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_BLEND_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_BLEND
  compute_data_type_attr: HIPDNN_ATTR_BLEND_COMP_TYPE_EXT

  frontend:
    packer_function: createBlendOperation
    unpacker_function: unpackBlendOperation
    node_class: BlendNode
    attributes_class: BlendAttributes
    node_type_enum: NodeType::BLEND
    node_attributes_union_type: BlendAttributes
    inputs: [first, second, { name: mask, required: false }, { name: ranks, required: false }]
    outputs: [mixed]
    graph_method_params:
      [first, second, { name: mask, optional: true }, { name: ranks, optional: true }]

  tensor_fields:
    - { name: first, fbs_field: first_tensor_uid, attr_suffix: FIRST_EXT }
    - { name: second, fbs_field: second_tensor_uid, attr_suffix: SECOND_EXT }
    - { name: mask, fbs_field: mask_tensor_uid, attr_suffix: MASK_EXT, required: false }
    - name: ranks
      fbs_field: ranks_tensor_uid
      attr_suffix: RANKS_EXT
      required: false
      expected_data_type: INT32
    - { name: mixed, fbs_field: mixed_tensor_uid, attr_suffix: MIXED_EXT, output_tensor: true }

  tensor_array_fields:
    - name: layers
      fbs_field: layers_tensor_uid
      attr_name: HIPDNN_ATTR_OPERATION_BLEND_LAYERS_EXT
      frontend_getter: get_layers()
      test_uids: [5310, 5311]

  data_fields:
    - name: mode
      fbs_field: mode
      attr_name: HIPDNN_ATTR_BLEND_MODE_EXT
      type: mode
      frontend_getter: get_mode()
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::BlendMode
      backend_type_name: HIPDNN_TYPE_BLEND_MODE_EXT
      backend_setter: setBlendMode
      backend_getter: getBlendMode
      backend_converter: toBackendBlendMode
      frontend_inverse_converter: fromHipdnnBlendMode
      test_c_type: hipdnnBlendMode_t
      test_enum_value: RANKED
      test_alt_enum_value: MASKED
      test_backend_value: HIPDNN_BLEND_RANKED
      mode_sentinel: optional
      frontend_sentinel_only: true
      enum_def:
        backend_header: HipdnnBlendMode.h
        backend_prefix: HIPDNN_BLEND_
        values:
          - { name: NOT_SET, value: 0, sentinel: true }
          - { name: MEAN, value: 1, description: Equal parts of each }
          - { name: MASKED, value: 2, description: The mask picks first or second }
          - { name: RANKED, value: 3, description: The mean of the best ranks under the mask }
    - name: keep
      fbs_field: keep
      attr_name: HIPDNN_ATTR_BLEND_KEEP_EXT
      type: scalar_int64
      frontend_getter: get_keep()

  mode_rules:
    - mode: MEAN
      scalar_constraints: { keep: { equals: 0 } }
    - mode: MASKED
      required_optional_tensors: [mask]
      scalar_constraints: { keep: { equals: 0 } }
    - mode: RANKED
      required_optional_tensors: [mask, ranks]
      serialized_scalars: [keep]
      scalar_constraints:
        keep: { minimum: 1, maximum: { tensor: ranks, dimension: 0 } }

  mode_integration_scenarios:
    - name: mean_drops_the_rest
      mode: MEAN
      provided_optional_inputs: [mask, ranks]
      scalar_overrides: { keep: 2 }
      expected_scalar_values: { keep: 0 }
    - name: masked_drops_the_ranks
      mode: MASKED
      provided_optional_inputs: [mask, ranks]
      expected_optional_inputs: [mask]
    - name: ranked_keeps_all
      mode: RANKED
      provided_optional_inputs: [mask, ranks]
      expected_optional_inputs: [mask, ranks]
      scalar_overrides: { keep: 2 }
      expected_scalar_values: { keep: 2 }

  infer_properties:
    strategy: broadcast
    inputs: [first, second, mask]

  validation:
    checks: [layers.size <= 8]

  work_model:
    reason: The mask decides how much is computed.

  test_data:
    tensor_uids: { first: 5300, second: 5301, mask: 5302, ranks: 5303, mixed: 5304 }
    tensor_configs:
      first: { dims: [2, 1, 5], strides: [5, 5, 1] }
      second: { dims: [3, 1], strides: [1, 1] }
      mask: { dims: [5], strides: [1] }
      ranks: { dims: [4], strides: [1], data_type: INT32 }
      mixed: { dims: [2, 3, 5], strides: [15, 5, 1] }
    field_values: { keep: 3 }
