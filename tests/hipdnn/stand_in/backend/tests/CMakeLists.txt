add_executable(
    hipdnn_backend_tests
    TestBackendEnumStringUtils.cpp
)
target_include_directories(hipdnn_backend_tests PRIVATE .)
target_link_libraries(hipdnn_backend_tests hipdnn_backend_private GTest::gtest_main)

add_executable(hipdnn_backend_tests_decoy EXCLUDE_FROM_ALL TestBackendEnumStringUtils.cpp)
