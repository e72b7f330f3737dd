#include "NodeFactory.hpp"

namespace hipdnn_backend
{

std::shared_ptr<IBackendDescriptor>
    NodeFactory::createOperationFromNode(const hipdnn_flatbuffers_sdk::data_objects::NodeT& nodeT,
                                         [[maybe_unused]] const Map& tensorMap)
{
    using hipdnn_flatbuffers_sdk::data_objects::NodeAttributes;

    switch(nodeT.attributes.type)
    {
    case NodeAttributes::NONE:
    default:
        throw HipdnnException(HIPDNN_STATUS_NOT_SUPPORTED, "no such node");
    }
}

NodeFactory::Map NodeFactory::buildTensorMap(const std::vector<std::unique_ptr<Tensor>>& tensors)
{
    Map map;
    for(const auto& tensor : tensors)
    {
        const auto added = map.emplace(tensor->uid, TensorDescriptor::fromFlatBuffer(*tensor));
        THROW_IF_TRUE(!added.second, HIPDNN_STATUS_BAD_PARAM, "two tensors have one UID");
    }
    return map;
}

} // namespace hipdnn_backend
