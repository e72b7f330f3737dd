#include <gtest/gtest.h>
#include <hipdnn_frontend/Types.hpp>

TEST(TestTypes, DataTypeConvertsToTheBackend)
{
    using namespace hipdnn_frontend;

    EXPECT_EQ(toHipdnnDataType(DataType::BFLOAT16), HIPDNN_DATA_BFLOAT16);
}
