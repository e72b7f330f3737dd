#pragma once

#include <HipdnnOperationType.h>
#include <hipdnn_frontend/Error.hpp>
#include <hipdnn_frontend/node/CustomOpNode.hpp>
#include <hipdnn_frontend/node/Node.hpp>
#include <memory>

namespace hipdnn_frontend::detail
{

[[nodiscard]] inline std::pair<std::shared_ptr<graph::INode>, Error>
    createNodeForType(hipdnnOperationType_ext_t opType, const graph::GraphAttributes& graphAttrs)
{
    switch(opType)
    {
    case HIPDNN_OPERATION_TYPE_CUSTOM_OP_EXT:
        return {std::make_shared<graph::CustomOpNode>(graphAttrs), {}};
#ifdef HIPDNN_ENABLE_SDPA
    case HIPDNN_OPERATION_TYPE_NOT_SET_EXT:
        return {};
#endif
    default:
        return {nullptr, {ErrorCode::HIPDNN_BACKEND_ERROR, "no such operation"}};
    }
}

} // namespace hipdnn_frontend::detail
