# A reduction with several outputs, one of which has a shape rule of its own.
operation:
  name: Moments
  class_name: MomentsOperationDescriptor
  fbs_table: MomentsAttributes
  fbs_generated_header: moments_attributes_generated.h
  descriptor_type: { enum_name: HIPDNN_BACKEND_OPERATION_MOMENTS_DESCRIPTOR_EXT }
  operation_type_enum: HIPDNN_OPERATION_TYPE_MOMENTS_EXT
  operation_attr_prefix: HIPDNN_ATTR_OPERATION_MOMENTS
  compute_data_type_attr: HIPDNN_ATTR_MOMENTS_COMP_TYPE_EXT

  frontend:
    packer_function: createMomentsOperation
    unpacker_function: unpackMomentsOperation
    node_class: MomentsNode
    attributes_class: MomentsAttributes
    node_type_enum: NodeType::MOMENTS
    node_attributes_union_type: MomentsAttributes
    inputs: [x]
    outputs: [mean, variance, { name: histogram, required: false }]
    graph_return_type: tuple

  tensor_fields:
    - { name: x, fbs_field: x_tensor_uid, attr_suffix: X_EXT }
    - { name: mean, fbs_field: mean_tensor_uid, attr_suffix: MEAN_EXT, output_tensor: true }
    - name: variance
      fbs_field: variance_tensor_uid
      attr_suffix: VARIANCE_EXT
      output_tensor: true
    - name: histogram
      fbs_field: histogram_tensor_uid
      attr_suffix: HISTOGRAM_EXT
      required: false
      output_tensor: true

  data_fields:
    - name: axes
      fbs_field: axes
      attr_name: HIPDNN_ATTR_MOMENTS_AXES_EXT
      type: vector_int64
      frontend_getter: get_axes()
    - name: bins
      fbs_field: bins
      attr_name: HIPDNN_ATTR_MOMENTS_BINS_EXT
      type: scalar_int64
      frontend_getter: get_bins()
      required: false
    - name: unbiased
      fbs_field: unbiased
      attr_name: HIPDNN_ATTR_MOMENTS_UNBIASED_EXT
      type: bool
      frontend_getter: get_unbiased()
    - name: skip_nan
      fbs_field: skip_nan
      attr_name: HIPDNN_ATTR_MOMENTS_SKIP_NAN_EXT
      type: bool
      frontend_getter: get_skip_nan()

  infer_properties:
    strategy: reduction
    axes: axes
    outputs:
      histogram: "x.dims[:1] + [has(bins) ? bins : ceil_div(x.numel, 16)]"

  validation:
    checks:
      - bins >= 2
      - "!unbiased || x.numel / mean.numel > 1"

  work_model:
    flops: 4 * x.numel

  test_data:
    tensor_uids: { x: 5400, mean: 5401, variance: 5402, histogram: 5403 }
    tensor_configs:
      x: { dims: [2, 3, 4, 5], strides: [60, 20, 5, 1] }
      mean: { dims: [2, 1, 4, 1], strides: [4, 4, 1, 1] }
      variance: { dims: [2, 1, 4, 1], strides: [4, 4, 1, 1] }
      histogram: { dims: [2, 10], strides: [10, 1] }
    field_values: { axes: [1, -1], bins: 10 }
