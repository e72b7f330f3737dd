#!/bin/sh
# A checkout of cuDNN's frontend with one op.
mkdir cudnn-frontend
cat > cudnn-frontend/graph_properties.h <<'END'
auto type = CUDNN_BACKEND_OPERATION_SOFTMAX_DESCRIPTOR;
class Softmax_attributes { enum class input_names { P, SINK }; enum class output_names { S, Stats }; };
END
