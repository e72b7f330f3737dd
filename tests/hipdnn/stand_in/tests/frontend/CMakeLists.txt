add_executable(
    hipdnn_public_frontend_tests
    IntegrationShapeRules.cpp
    # Only with attention.
    $<$<BOOL:${HIPDNN_ENABLE_SDPA}>:IntegrationOptional.cpp>
)
target_link_libraries(
    hipdnn_public_frontend_tests hipdnn_backend hipdnn_flatbuffers_sdk GTest::gtest_main)
