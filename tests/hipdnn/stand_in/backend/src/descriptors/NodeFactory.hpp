#pragma once

#include "IGraphOperation.hpp"
// #include "RetiredOperationDescriptor.hpp"
#include "TensorDescriptor.hpp"
#include <unordered_map>

namespace hipdnn_backend
{

class NodeFactory
{
    using Map = std::unordered_map<int64_t, std::shared_ptr<TensorDescriptor>>;
    using Tensor = hipdnn_flatbuffers_sdk::data_objects::TensorAttributesT;

public:
    static std::shared_ptr<IBackendDescriptor>
        createOperationFromNode(const hipdnn_flatbuffers_sdk::data_objects::NodeT& nodeT,
                                const Map& tensorMap);

    static Map buildTensorMap(const std::vector<std::unique_ptr<Tensor>>& tensors);
};

} // namespace hipdnn_backend
