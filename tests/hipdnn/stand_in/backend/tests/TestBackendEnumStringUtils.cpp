#include "BackendEnumStringUtils.hpp"

#include <gtest/gtest.h>

using namespace hipdnn_backend;

TEST(TestBackendEnumStringUtils, GetBackendDescriptorTypeName)
{
    EXPECT_STREQ(hipdnnGetBackendDescriptorTypeName(HIPDNN_BACKEND_TENSOR_DESCRIPTOR),
                 "HIPDNN_BACKEND_TENSOR_DESCRIPTOR");
}

TEST(TestBackendEnumStringUtils, GetBackendAttributeName)
{
    EXPECT_STREQ(hipdnnGetAttributeNameString(HIPDNN_ATTR_ENGINEHEUR_MODE),
                 "HIPDNN_ATTR_ENGINEHEUR_MODE");
}
