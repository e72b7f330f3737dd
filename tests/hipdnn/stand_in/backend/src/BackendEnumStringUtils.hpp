#pragma once

#include "hipdnn_backend.h"

namespace hipdnn_backend
{

inline const char* hipdnnGetAttributeTypeString(hipdnnBackendAttributeType_t type)
{
    switch(type)
    {
    case HIPDNN_TYPE_HANDLE:
        return "HIPDNN_TYPE_HANDLE";
    default:
        return "HIPDNN_ATTRIBUTE_UNKNOWN";
    }
}

inline const char* hipdnnGetBackendDescriptorTypeName(hipdnnBackendDescriptorType_t type)
{
    switch(type)
    {
    case HIPDNN_BACKEND_TENSOR_DESCRIPTOR:
        return "HIPDNN_BACKEND_TENSOR_DESCRIPTOR";
    default:
        return "UNKNOWN_TYPE";
    }
}

inline const char* hipdnnGetAttributeNameString(hipdnnBackendAttributeName_t attr)
{
    switch(attr)
    {
    case HIPDNN_ATTR_ENGINEHEUR_MODE:
        return "HIPDNN_ATTR_ENGINEHEUR_MODE";

    // A brace } and a default: in a comment are not code.
    default:
        return "HIPDNN_ATTR_UNKNOWN";
    }
}

inline const char* hipdnnGetOperationTypeString(hipdnnOperationType_ext_t type)
{
    switch(type)
    {
    default:
        return "HIPDNN_OPERATION_TYPE_UNKNOWN";
    }
}

} // namespace hipdnn_backend
