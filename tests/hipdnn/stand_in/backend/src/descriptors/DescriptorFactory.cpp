#include "DescriptorFactory.hpp"
#include "GraphDescriptor.hpp"
#include "TensorDescriptor.hpp"

namespace hipdnn_backend
{

void DescriptorFactory::create(hipdnnBackendDescriptorType_t descriptorType,
                               hipdnnBackendDescriptor_t* descriptor)
{
    std::shared_ptr<IBackendDescriptor> privateDesc;
    switch(descriptorType)
    {
    case HIPDNN_BACKEND_TENSOR_DESCRIPTOR:
        privateDesc = std::make_shared<TensorDescriptor>();
        break;
    case HIPDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR:
        privateDesc = std::make_shared<GraphDescriptor>();
        break;
    default:
        throw HipdnnException(HIPDNN_STATUS_NOT_SUPPORTED, "no such descriptor");
    }
    *descriptor = HipdnnBackendDescriptor::packDescriptor(privateDesc);
}

} // namespace hipdnn_backend
