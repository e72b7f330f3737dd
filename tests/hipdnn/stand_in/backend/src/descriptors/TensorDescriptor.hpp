#pragma once

#include "BackendDescriptor.hpp"

namespace hipdnn_backend
{

class TensorDescriptor : public HipdnnBackendDescriptorImpl<TensorDescriptor>
{
    using Data = hipdnn_flatbuffers_sdk::data_objects::TensorAttributesT;
    Data _data;

public:
    void finalize() override;
    void setAttribute(hipdnnBackendAttributeName_t name, STAND_IN_SET) override;
    void getAttribute(hipdnnBackendAttributeName_t name, STAND_IN_GET) const override;
    const Data& getData() const { return _data; }

    static std::shared_ptr<TensorDescriptor> fromFlatBuffer(const Data& data);
    static hipdnnBackendDescriptorType_t getStaticType() { return HIPDNN_BACKEND_TENSOR_DESCRIPTOR; }
};

} // namespace hipdnn_backend
