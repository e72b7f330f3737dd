# A sliding window, an optional output, and two new enums: one with a sentinel and one without.
operation:
  name: Pool
  class_name: PoolOperationDescriptor
  fbs_table: PoolAttributes
  fbs_generated_header: pool_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_POOL_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_POOL_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_POOL
  compute_data_type_attr: HIPDNN_ATTR_POOL_COMP_TYPE_EXT

  frontend:
    packer_function: createPoolOperation
    unpacker_function: unpackPoolOperation
    node_class: PoolNode
    attributes_class: PoolAttributes
    node_type_enum: NodeType::POOL
    node_attributes_union_type: PoolAttributes
    inputs: [x]
    outputs: [y, { name: index, required: false }]
    graph_return_type: array
    compatibility_typedef: Pool_attributes

  tensor_fields:
    - { name: x, fbs_field: x_tensor_uid, attr_suffix: X_EXT }
    - { name: y, fbs_field: y_tensor_uid, attr_suffix: Y_EXT, output_tensor: true }
    - name: index
      fbs_field: index_tensor_uid
      attr_suffix: INDEX_EXT
      required: false
      output_tensor: true
      expected_data_type: INT32

  data_fields:
    - name: window
      fbs_field: window
      attr_name: HIPDNN_ATTR_POOL_WINDOW_EXT
      type: vector_int64
      frontend_getter: get_window()
    - name: pre_padding
      fbs_field: pre_padding
      attr_name: HIPDNN_ATTR_POOL_PRE_PADDING_EXT
      type: vector_int64
      frontend_getter: get_pre_padding()
    - name: post_padding
      fbs_field: post_padding
      attr_name: HIPDNN_ATTR_POOL_POST_PADDING_EXT
      type: vector_int64
      frontend_getter: get_post_padding()
    - name: stride
      fbs_field: stride
      attr_name: HIPDNN_ATTR_POOL_STRIDE_EXT
      type: vector_int64
      frontend_getter: get_stride()
    - name: mode
      fbs_field: mode
      attr_name: HIPDNN_ATTR_POOL_MODE_EXT
      type: mode
      frontend_getter: get_mode()
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::PoolMode
      backend_type_name: HIPDNN_TYPE_POOL_MODE_EXT
      backend_setter: setPoolMode
      backend_getter: getPoolMode
      backend_converter: toBackendPoolMode
      frontend_inverse_converter: fromHipdnnPoolMode
      test_c_type: hipdnnPoolMode_t
      test_enum_value: MAX
      test_alt_enum_value: AVERAGE
      test_backend_value: HIPDNN_POOL_MAX
      enum_def:
        backend_header: HipdnnPoolMode.h
        backend_prefix: HIPDNN_POOL_
        values:
          - { name: UNSET, value: 0, sentinel: true }
          - { name: AVERAGE, value: 0, frontend_value: 2, description: The mean of the window }
          - { name: MAX, value: 1, sdk_name: MAX_OP, description: Its largest element }
    - name: edge
      fbs_field: edge
      attr_name: HIPDNN_ATTR_WINDOW_EDGE_EXT
      type: mode
      frontend_getter: get_edge()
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

  validation:
    checks:
      - x.rank >= 3
      - "!has(index) || mode == MAX"

  work_model:
    flops: y.numel * product(window)

  test_data:
    tensor_uids: { x: 5000, y: 5001, index: 5002 }
    tensor_configs:
      x: { dims: [2, 3, 16, 20], strides: [960, 1, 60, 3] }
      y: { dims: [2, 3, 8, 7], strides: [168, 1, 21, 3] }
      index: { dims: [2, 3, 8, 7], strides: [168, 1, 21, 3], data_type: INT32 }
    field_values:
      window: [3, 4]
      pre_padding: [1, 0]
      post_padding: [0, 2]
      stride: [2, 3]
