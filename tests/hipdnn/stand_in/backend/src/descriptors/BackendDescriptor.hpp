#pragma once

#include "HipdnnException.hpp"
#include "IGraphOperation.hpp"
#include "hipdnn_backend.h"

#include <type_traits>

#define STAND_IN_SET \
    hipdnnBackendAttributeType_t type, int64_t count, const void *values
#define STAND_IN_GET \
    hipdnnBackendAttributeType_t type, int64_t requested, int64_t *count, void *values

struct IBackendDescriptor
{
    virtual ~IBackendDescriptor() = default;
    virtual void finalize() = 0;
    virtual bool isFinalized() const = 0;
    virtual void setAttribute(hipdnnBackendAttributeName_t name, STAND_IN_SET) = 0;
    virtual void getAttribute(hipdnnBackendAttributeName_t name, STAND_IN_GET) const = 0;
    virtual hipdnnBackendDescriptorType_t getType() const = 0;
    virtual std::string toString() const = 0;
    virtual hipdnn_backend::IGraphOperation* asGraphOperation() = 0;
};

struct HipdnnBackendDescriptor
{
    static HipdnnBackendDescriptor* packDescriptor(std::shared_ptr<IBackendDescriptor> descriptor)
    {
        auto* handle = new HipdnnBackendDescriptor;
        handle->_impl = std::move(descriptor);
        return handle;
    }

    template <typename T>
    std::shared_ptr<T> asDescriptor() const
    {
        THROW_IF_TRUE(getType() != T::getStaticType(), HIPDNN_STATUS_BAD_PARAM, "wrong descriptor");
        return std::static_pointer_cast<T>(_impl);
    }

    std::shared_ptr<hipdnn_backend::IGraphOperation> tryAsGraphOperation() const
    {
        return {_impl, _impl->asGraphOperation()};
    }

    void finalize() { _impl->finalize(); }
    bool isFinalized() const { return _impl->isFinalized(); }
    hipdnnBackendDescriptorType_t getType() const { return _impl->getType(); }
    std::string toString() const { return _impl->toString(); }

    void setAttribute(hipdnnBackendAttributeName_t name, STAND_IN_SET)
    {
        _impl->setAttribute(name, type, count, values);
    }

    void getAttribute(hipdnnBackendAttributeName_t name, STAND_IN_GET) const
    {
        _impl->getAttribute(name, type, requested, count, values);
    }

private:
    std::shared_ptr<IBackendDescriptor> _impl;
};

namespace hipdnn_backend
{

// hipDNN suppresses this check for the same class.
// NOLINTBEGIN(portability-template-virtual-member-function)
template <typename T>
class HipdnnBackendDescriptorImpl : public IBackendDescriptor
{
    friend T;
    HipdnnBackendDescriptorImpl() = default;
    bool _finalized = false;

public:
    void finalize() override { _finalized = true; }
    bool isFinalized() const override { return _finalized; }
    hipdnnBackendDescriptorType_t getType() const override { return T::getStaticType(); }
    std::string toString() const override { return "descriptor"; }

    IGraphOperation* asGraphOperation() override
    {
        if constexpr(std::is_base_of_v<IGraphOperation, T>)
        {
            return static_cast<T*>(this);
        }
        else
        {
            return nullptr;
        }
    }
};
// NOLINTEND(portability-template-virtual-member-function)

} // namespace hipdnn_backend
