#pragma once

#include "BackendDescriptor.hpp"

namespace hipdnn_backend
{

struct DescriptorFactory
{
    static void create(hipdnnBackendDescriptorType_t descriptorType,
                       hipdnnBackendDescriptor_t* descriptor);
};

} // namespace hipdnn_backend
