# A convolution's shape rule, an optional input and vector, and an enum that pool.yaml owns.
operation:
  name: Correlate
  class_name: CorrelateOperationDescriptor
  fbs_table: CorrelateAttributes
  fbs_generated_header: correlate_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_CORRELATE_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_CORRELATE_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_CORRELATE
  compute_data_type_attr: HIPDNN_ATTR_CORRELATE_COMP_TYPE_EXT

  frontend:
    packer_function: createCorrelateOperation
    unpacker_function: unpackCorrelateOperation
    node_class: CorrelateNode
    attributes_class: CorrelateAttributes
    node_type_enum: NodeType::CORRELATE
    node_attributes_union_type: CorrelateAttributes
    inputs: [x, w, { name: bias, required: false }]
    outputs: [y]

  tensor_fields:
    - { name: x, fbs_field: x_tensor_uid, attr_suffix: X_EXT }
    - { name: w, fbs_field: w_tensor_uid, attr_suffix: W_EXT }
    - { name: bias, fbs_field: bias_tensor_uid, attr_suffix: BIAS_EXT, required: false }
    - { name: y, fbs_field: y_tensor_uid, attr_suffix: Y_EXT, output_tensor: true }

  data_fields:
    - name: stride
      fbs_field: stride
      attr_name: HIPDNN_ATTR_CORRELATE_STRIDE_EXT
      type: vector_int64
      frontend_getter: get_stride()
    - name: dilation
      fbs_field: dilation
      attr_name: HIPDNN_ATTR_CORRELATE_DILATION_EXT
      type: vector_int64
      frontend_getter: get_dilation()
      required: false
    - name: groups
      fbs_field: groups
      attr_name: HIPDNN_ATTR_CORRELATE_GROUPS_EXT
      type: scalar_int32
      frontend_getter: get_groups()
    - name: edge
      fbs_field: edge
      attr_name: HIPDNN_ATTR_WINDOW_EDGE_EXT
      type: mode
      frontend_getter: get_edge()
      shared: true
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::EdgeMode
      backend_type_name: HIPDNN_TYPE_EDGE_MODE_EXT
      backend_setter: setEdgeMode
      backend_getter: getEdgeMode
      backend_converter: toBackendEdgeMode
      frontend_inverse_converter: fromHipdnnEdgeMode
      test_c_type: hipdnnEdgeMode_t
      test_enum_value: REFLECT
      test_alt_enum_value: CLAMP
      test_backend_value: HIPDNN_EDGE_REFLECT
      mode_sentinel: none
      enum_def:
        backend_header: HipdnnEdgeMode.h
        backend_prefix: HIPDNN_EDGE_
        values:
          - { name: ZERO, value: 0, description: Zeros }
          - { name: CLAMP, value: 1, description: The nearest element }
          - { name: REFLECT, value: 2, description: A mirror image of the input }

  infer_properties:
    strategy: window
    filter: w

  validation:
    required_input_dims: [x, w]
    checks:
      - x.dims[1] == w.dims[1] * groups
      - w.dims[0] % groups == 0
      - bias.numel == w.dims[0]  # Applies only if there is a bias.

  work_model:
    flops: 2 * y.numel * w.numel / w.dims[0]

  test_data:
    tensor_uids: { x: 5100, w: 5101, bias: 5102, y: 5103 }
    tensor_configs:
      x: { dims: [1, 4, 12, 15], strides: [720, 180, 15, 1] }
      w: { dims: [6, 2, 3, 5], strides: [30, 15, 5, 1] }
      bias: { dims: [1, 6, 1, 1], strides: [6, 1, 1, 1] }
      y: { dims: [1, 6, 10, 6], strides: [360, 60, 6, 1] }
    field_values:
      stride: [1, 2]
      dilation: [2, 1]
      groups: 2
