#include <gtest/gtest.h>
#include <hipdnn_frontend/detail/OperationUnpacker.hpp>
#include <hipdnn_frontend/node/CustomOpNode.hpp>

using namespace hipdnn_frontend;
using namespace hipdnn_frontend::detail;
using namespace hipdnn_frontend::graph;

TEST(TestCreateNodeForType, CreatesCustomOpNode)
{
    EXPECT_NE(createNodeForType(HIPDNN_OPERATION_TYPE_CUSTOM_OP_EXT, {}).first, nullptr);
}
