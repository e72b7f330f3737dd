// JSON that the generated writers did not write. This follows the stand-in's TestJson.cpp.

namespace
{

namespace given = hipdnn_flatbuffers_sdk::data_objects;

template <typename Table>
typename Table::NativeTableType readJson(const nlohmann::json& entry)
{
    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(hipdnn_flatbuffers_sdk::json::to<Table>(builder, entry));
    typename Table::NativeTableType data;
    flatbuffers::GetRoot<Table>(builder.GetBufferPointer())->UnPackTo(&data);
    return data;
}

nlohmann::json opaqueJson()
{
    return nlohmann::json::parse(R"({
        "inputs": {"input_tensor_uids": [1, 2]},
        "outputs": {"output_tensor_uids": [3]},
        "attributes": {"sizes": [4], "weights": [0.5], "fine": [0.1], "epsilon": 0.3, "bound": null,
            "label": "a", "data": [0, 255], "way": "max", "storage": "fp8_e4m3",
            "padding": "zero_pad", "conv": "CROSS_CORRELATION"}})");
}

TEST(TestGivenJson, UpstreamsLayoutIsReadAndWritten)
{
    const auto data = readJson<given::OpaqueAttributes>(opaqueJson());
    EXPECT_EQ(data.epsilon, 0.3);
    EXPECT_EQ(data.way, given::Way::MAX_OP);
    EXPECT_EQ(data.storage, given::DataType::FP8_E4M3);
    EXPECT_EQ(data.padding, given::PaddingMode::ZERO_PAD);

    flatbuffers::FlatBufferBuilder builder;
    builder.Finish(given::OpaqueAttributes::Pack(builder, &data));
    const nlohmann::json written
        = *flatbuffers::GetRoot<given::OpaqueAttributes>(builder.GetBufferPointer());
    EXPECT_EQ(written, opaqueJson());
}

TEST(TestGivenJson, TheFirstReleasesLayoutIsRead)
{
    // It left absent optionals out, and an infinite number came out as null.
    const auto data = readJson<given::RareAttributes>(nlohmann::json::parse(R"({
        "name": "rare", "type": "RareAttributes", "compute_data_type": "float",
        "inputs": {"x_tensor_uid": 5, "parts_tensor_uid": [6]},
        "outputs": {"y_tensor_uid": 7, "z_tensor_uid": 8},
        "parameters": {"virtual": false, "limit": null, "least": 9, "sizes": [], "edge": "CLAMP",
            "only": "SOLE", "again": "SOLE", "storage": 2, "label": ""}})"));
    EXPECT_FALSE(data.hint_tensor_uid.has_value());
    EXPECT_FALSE(data.virtual_);
    EXPECT_TRUE(std::isinf(data.limit));
    EXPECT_EQ(data.edge, given::EdgeMode::CLAMP);
    EXPECT_EQ(data.storage, given::DataType::HALF);
}

TEST(TestGivenJson, NumbersAreReadUpToTheirLimits)
{
    auto entry = opaqueJson();
    entry.merge_patch(nlohmann::json::parse(R"({
        "inputs": {"input_tensor_uids": [9223372036854775807, -9223372036854775808]},
        "attributes": {"sizes": [2147483647, -2147483648, -2.0], "fine": [1e-300],
            "weights": [0, -0.0, 1.401298464324817e-45, 3.4028234663852886e38]}})"));
    const auto data = readJson<given::OpaqueAttributes>(entry);
    using Float = std::numeric_limits<float>;
    EXPECT_EQ(data.input_tensor_uids, (std::vector<int64_t>{INT64_MAX, INT64_MIN}));
    EXPECT_EQ(data.sizes, (std::vector<int32_t>{INT32_MAX, INT32_MIN, -2}));
    EXPECT_EQ(data.fine, std::vector<double>{1e-300});
    EXPECT_EQ(data.weights, (std::vector<float>{0.0F, -0.0F, Float::denorm_min(), Float::max()}));
}

TEST(TestGivenJson, NothingIsRoundedOrDefaulted)
{
    const auto wrong = nlohmann::json::parse(R"([
        ["sizes", [1.5]], ["sizes", [4294967297]], ["sizes", 4], ["data", [256]], ["data", [-1]],
        ["sizes", [18446744073709551615]], ["sizes", [-2147483649]], ["sizes", [true]],
        ["input_tensor_uids", [18446744073709551615]], ["input_tensor_uids", [9223372036854775808]],
        ["input_tensor_uids", [-9223372036854775809]], ["input_tensor_uids", [1e30]],
        ["weights", [1e300]], ["weights", [1e-300]], ["weights", [-1e-300]],
        ["epsilon", null], ["epsilon", "0.3"], ["label", 1], ["bound", {}],
        ["way", "sideways"], ["way", 257], ["storage", "float7"], ["padding", null],
        ["bonud", 1], ["bonud", null]])");
    for(const auto& change : wrong)
    {
        const auto key = change.at(0).get<std::string>();
        for(const auto* group : {"/", "/attributes/", "/elsewhere/"})
        {
            auto entry = opaqueJson();
            entry["inputs"].erase(key);
            entry["attributes"].erase(key);
            entry[nlohmann::json::json_pointer(group + key)] = change.at(1);
            try
            {
                readJson<given::OpaqueAttributes>(entry);
                ADD_FAILURE() << change.dump() << " was read in " << group;
            }
            catch(const std::runtime_error& error)
            {
                EXPECT_NE(std::string(error.what()).find(key), std::string::npos) << error.what();
            }
        }
    }
}

} // namespace
