#pragma once

#include "TensorAttributes.hpp"

namespace hipdnn_frontend::graph
{

template <typename Derived>
class Attributes
{
    friend Derived;
    Attributes() = default;

    Derived& self() { return static_cast<Derived&>(*this); }
    const Derived& self() const { return static_cast<const Derived&>(*this); }

    template <typename Map, typename Key>
    static std::shared_ptr<TensorAttributes> lookUp(const Map& map, Key key)
    {
        return map.count(key) == 0 ? nullptr : map.at(key);
    }

    bool baseEquals(const Derived& other) const
    {
        return compute_data_type == other.compute_data_type && self().inputs == other.inputs
               && self().outputs == other.outputs;
    }

public:
    std::string name;
    DataType compute_data_type = DataType::NOT_SET;

    const std::string& get_name() const { return name; }
    DataType get_compute_data_type() const { return compute_data_type; }

    Derived& set_name(const std::string& value)
    {
        name = value;
        return self();
    }

    Derived& set_compute_data_type(DataType value)
    {
        compute_data_type = value;
        return self();
    }

    Error fill_from_context(const GraphAttributes& graph)
    {
        const auto fill = [&graph](const auto& entry) { entry.second->fill_from_context(graph); };
        std::for_each(self().inputs.begin(), self().inputs.end(), fill);
        std::for_each(self().outputs.begin(), self().outputs.end(), fill);
        if(compute_data_type == DataType::NOT_SET)
        {
            compute_data_type = graph.compute;
        }
        return {};
    }

    bool logicallyEquals(const Derived& other) const
    {
        return baseEquals(other) && self().logicallyEqualsImpl(other);
    }

    friend bool operator==(const Derived& one, const Derived& other)
    {
        return one.name == other.name && one.baseEquals(other) && one.strictEqualsImpl(other);
    }

    bool logicallyEqualsImpl(const Derived&) const { return false; }
    bool strictEqualsImpl(const Derived&) const { return false; }

protected:
    template <typename Key>
    auto getInput(Key key) const { return lookUp(self().inputs, key); }
    template <typename Key>
    auto getOutput(Key key) const { return lookUp(self().outputs, key); }
    template <typename Key>
    void setInput(Key key, std::shared_ptr<TensorAttributes> value) { self().inputs[key] = value; }
    template <typename Key>
    void setOutput(Key key, std::shared_ptr<TensorAttributes> value) { self().outputs[key] = value; }
};

} // namespace hipdnn_frontend::graph
