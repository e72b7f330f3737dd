# A matrix product, optional scalars, a second data type, and an enum of the legacy kind.
operation:
  name: Gemm
  class_name: GemmOperationDescriptor
  fbs_table: GemmAttributes
  fbs_generated_header: gemm_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_GEMM_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_GEMM_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_GEMM
  compute_data_type_attr: HIPDNN_ATTR_GEMM_COMP_TYPE_EXT

  frontend:
    packer_function: createGemmOperation
    unpacker_function: unpackGemmOperation
    node_class: GemmNode
    attributes_class: GemmAttributes
    node_type_enum: NodeType::GEMM
    node_attributes_union_type: GemmAttributes
    inputs: [a, b, { name: c, required: false }]
    outputs: [d]
    graph_method_params: [a, b, { name: c, optional: true }]

  tensor_fields:
    - { name: a, fbs_field: a_tensor_uid, attr_suffix: A_EXT }
    - { name: b, fbs_field: b_tensor_uid, attr_suffix: B_EXT }
    - { name: c, fbs_field: c_tensor_uid, attr_suffix: C_EXT, required: false }
    - { name: d, fbs_field: d_tensor_uid, attr_suffix: D_EXT, output_tensor: true }

  data_fields:
    - name: alpha
      fbs_field: alpha
      attr_name: HIPDNN_ATTR_GEMM_ALPHA_EXT
      type: scalar_float
      frontend_getter: get_alpha()
    - name: beta
      fbs_field: beta
      attr_name: HIPDNN_ATTR_GEMM_BETA_EXT
      type: scalar_float
      frontend_getter: get_beta()
      required: false
    - name: split_k
      fbs_field: split_k
      attr_name: HIPDNN_ATTR_GEMM_SPLIT_K_EXT
      type: scalar_int32
      frontend_getter: get_split_k()
      required: false
    - name: deterministic
      fbs_field: deterministic
      attr_name: HIPDNN_ATTR_GEMM_DETERMINISTIC_EXT
      type: bool
      frontend_getter: get_deterministic()
      fbs_optional: true
    - name: precision
      fbs_field: precision
      attr_name: HIPDNN_ATTR_GEMM_PRECISION_EXT
      type: enum
      frontend_getter: get_precision()
      cpp_enum: hipdnn_flatbuffers_sdk::data_objects::Precision
      test_enum_value: FAST
      enum_def:
        values:
          - { name: NOT_SET, value: 0, sentinel: true }
          - { name: EXACT, value: 1 }
          - { name: FAST, value: 2, description: May round the inputs first }

  extra_data_type_fields:
    - name: accumulator_type
      attr_name: HIPDNN_ATTR_GEMM_ACCUMULATOR_TYPE_EXT
      sentinel: DataType::NOT_SET

  infer_properties:
    strategy: matmul
    inputs: [a, b]

  validation:
    checks:
      - broadcast(c.dims, d.dims) == d.dims
      - a.dims[-1] % split_k == 0
      - beta >= 0

  work_model:
    flops: 2 * d.numel * a.dims[-1]

  test_data:
    tensor_uids: { a: 5200, b: 5201, c: 5202, d: 5203 }
    tensor_configs:
      a: { dims: [3, 4, 8], strides: [32, 8, 1] }
      b: { dims: [1, 8, 5], strides: [40, 5, 1], data_type: HALF }
      c: { dims: [4, 1], strides: [1, 1] }
      d: { dims: [3, 4, 5], strides: [20, 5, 1] }
    field_values: { alpha: 0.5, beta: 0.25, split_k: 4 }
