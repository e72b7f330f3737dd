#include "descriptors/DescriptorFactory.hpp"
#include "descriptors/GraphDescriptor.hpp"

using namespace hipdnn_backend;

namespace
{

std::string lastError;

template <typename Action>
hipdnnStatus_t attempt(Action action)
{
    try
    {
        action();
        return HIPDNN_STATUS_SUCCESS;
    }
    catch(const HipdnnException& error)
    {
        lastError = error.what();
        return error.getStatus();
    }
}

} // namespace

hipdnnStatus_t hipdnnBackendCreateDescriptor(hipdnnBackendDescriptorType_t type,
                                             hipdnnBackendDescriptor_t* descriptor)
{
    return attempt([&] { DescriptorFactory::create(type, descriptor); });
}

hipdnnStatus_t hipdnnBackendDestroyDescriptor(hipdnnBackendDescriptor_t descriptor)
{
    return attempt([&] { delete descriptor; });
}

hipdnnStatus_t hipdnnBackendFinalize(hipdnnBackendDescriptor_t descriptor)
{
    return attempt([&] { descriptor->finalize(); });
}

hipdnnStatus_t hipdnnBackendSetAttribute(hipdnnBackendDescriptor_t descriptor,
                                         hipdnnBackendAttributeName_t name,
                                         hipdnnBackendAttributeType_t type,
                                         int64_t count,
                                         const void* values)
{
    return attempt([&] { descriptor->setAttribute(name, type, count, values); });
}

hipdnnStatus_t hipdnnBackendGetAttribute(hipdnnBackendDescriptor_t descriptor,
                                         hipdnnBackendAttributeName_t name,
                                         hipdnnBackendAttributeType_t type,
                                         int64_t requested,
                                         int64_t* count,
                                         void* values)
{
    return attempt([&] { descriptor->getAttribute(name, type, requested, count, values); });
}

const char* standInLastError()
{
    return lastError.c_str();
}

const uint8_t* standInGraphBytes(hipdnnBackendDescriptor_t graph, size_t* size)
{
    const auto bytes = graph->asDescriptor<GraphDescriptor>()->getSerializedGraph();
    *size = bytes.size;
    return static_cast<const uint8_t*>(bytes.ptr);
}

hipdnnStatus_t standInReadGraph(hipdnnBackendDescriptor_t* graph, const uint8_t* bytes, size_t size)
{
    return attempt([&] {
        auto read = std::make_shared<GraphDescriptor>();
        read->deserialize(bytes, size);
        *graph = HipdnnBackendDescriptor::packDescriptor(read);
    });
}
