#!/bin/sh
# A new op's schema, and a checkout of cuDNN's frontend that has the op.
mkdir cudnn-frontend
cat > cudnn-frontend/graph_properties.h <<'END'
auto type = CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR;
class Softmax_attributes { enum class input_names { P, SINK }; enum class output_names { S, Stats }; };
END
cat > projects/hipdnn/flatbuffers_sdk/schemas/softmax_attributes.fbs <<'END'
namespace hipdnn_flatbuffers_sdk.data_objects;
table SoftmaxAttributes { p_tensor_uid: long; s_tensor_uid: long; stats_tensor_uid: long = null; }
END
