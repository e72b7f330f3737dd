// Written by rocsmith, and shared by all the JSON conversions that it generates.

#pragma once

#ifndef HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB

#include <hipdnn_flatbuffers_sdk/utilities/json/Common.hpp>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace hipdnn_flatbuffers_sdk::json::op_fields
{

/// JSON has no number that is not finite, so such a one is written as text.
template <typename T>
nlohmann::json written(const T& value)
{
    if constexpr(std::is_floating_point_v<T>)
    {
        if(!std::isfinite(value))
        {
            return std::to_string(value);
        }
    }
    return value;
}

template <typename T>
nlohmann::json written(const std::optional<T>& value)
{
    return value.has_value() ? written(*value) : nlohmann::json();
}

template <typename T>
nlohmann::json written(const std::vector<T>& values)
{
    auto list = nlohmann::json::array();
    for(const T& value : values)
    {
        list.push_back(written(value));
    }
    return list;
}

/// The number, if `T` holds it exactly. nlohmann::json would round or wrap it without a word.
template <typename T>
std::optional<T> integerOf(const nlohmann::json& given)
{
    using Limits = std::numeric_limits<T>;
    if(given.is_number_float())
    {
        // From 2^53 on, the parser may have rounded what was written.
        constexpr double EXACT_BELOW = 9007199254740992.0;
        const auto number = given.get<double>();
        if(std::abs(number) >= EXACT_BELOW || std::fpclassify(std::fmod(number, 1.0)) != FP_ZERO)
        {
            return std::nullopt;
        }
    }
    else if(!given.is_number())
    {
        return std::nullopt;
    }
    if(given.get<double>() < 0)
    {
        const auto number = given.get<int64_t>();
        const bool fits = number >= static_cast<int64_t>(Limits::min());
        return fits ? std::optional(static_cast<T>(number)) : std::nullopt;
    }
    const auto number = given.get<uint64_t>();
    const bool fits = number <= static_cast<uint64_t>(Limits::max());
    return fits ? std::optional(static_cast<T>(number)) : std::nullopt;
}

/// The texts of an enum's members.
template <typename Enum>
class Spelling
{
public:
    /// The first two are flatc's. `respelt` goes from a name in the schema to the text to write.
    template <typename Members>
    Spelling(const Members& members,
             const char* (*nameOf)(Enum),
             std::map<std::string, std::string> respelt)
        : _members(std::begin(members), std::end(members))
        , _nameOf(nameOf)
        , _respelt(std::move(respelt))
    {
    }

    nlohmann::json written(const std::optional<Enum>& value) const
    {
        if(!value.has_value())
        {
            return nullptr;
        }
        const std::string name = _nameOf(*value);
        const auto respelt = _respelt.find(name);
        return respelt == _respelt.end() ? name : respelt->second;
    }

    /// Takes what is written, and failing that a number or the schema's name in any case.
    std::optional<Enum> member(const nlohmann::json& given) const
    {
        for(const auto candidate : _members)
        {
            if(given == written(candidate))
            {
                return candidate;
            }
        }
        const auto text = upper(given.is_string() ? given.get<std::string>() : "");
        using Number = std::underlying_type_t<Enum>;
        const auto number = integerOf<Number>(given);
        for(const auto candidate : _members)
        {
            const auto name = upper(_nameOf(candidate));
            if(text == name || text + "_OP" == name || number == static_cast<Number>(candidate))
            {
                return candidate;
            }
        }
        return std::nullopt;
    }

private:
    static std::string upper(std::string text)
    {
        for(auto& letter : text)
        {
            letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
        }
        return text;
    }

    std::vector<Enum> _members;
    const char* (*_nameOf)(Enum);
    std::map<std::string, std::string> _respelt;
};

/// Reads an op's fields from a node, whatever group they are in. Only an optional may be missing.
/// What cannot be read as it was given throws, with the name of its key.
class Reader
{
public:
    Reader(const char* table, const nlohmann::json& entry)
        : _table(table)
        , _entry(&entry)
    {
    }

    /// A misspelt key would otherwise pass for an absent optional. Any object is a group, unless
    /// it has a field's name and is not among `groups`.
    void expectOnly(const std::set<std::string>& keys, const std::set<std::string>& groups) const
    {
        for(const auto& item : _entry->items())
        {
            const bool isField = keys.count(item.key()) != 0;
            if(!item.value().is_object())
            {
                if(!isField && !isTheNodes(item.key()))
                {
                    fail(item.key(), "is not one of its keys");
                }
                continue;
            }
            if(isField && groups.count(item.key()) == 0)
            {
                fail(item.key(), "cannot be " + item.value().dump());
            }
            for(const auto& inner : item.value().items())
            {
                if(keys.count(inner.key()) == 0)
                {
                    fail(inner.key(), "is not one of its keys");
                }
            }
        }
    }

    template <typename T, typename... Spelt>
    void read(const std::string& key, T& target, const Spelt&... spelling) const
    {
        const auto* given = find(key);
        if(given == nullptr)
        {
            fail(key, "is missing");
        }
        if constexpr(std::is_floating_point_v<T>)
        {
            // This is how nlohmann::json itself writes a default that is not finite.
            if(given->is_null() && !std::isfinite(target))
            {
                return;
            }
        }
        if(!convert(*given, target, spelling...))
        {
            fail(key, "cannot be " + given->dump());
        }
    }

    template <typename T, typename... Spelt>
    void read(const std::string& key, std::optional<T>& target, const Spelt&... spelling) const
    {
        const auto* given = find(key);
        if(given != nullptr && !given->is_null())
        {
            read(key, target.emplace(), spelling...);
        }
    }

private:
    static bool isTheNodes(const std::string& key)
    {
        return key == "name" || key == "type" || key == "compute_data_type";
    }

    const nlohmann::json* find(const std::string& key) const
    {
        const nlohmann::json* found = nullptr;
        if(!isTheNodes(key) && _entry->contains(key) && !_entry->at(key).is_object())
        {
            found = &_entry->at(key);
        }
        for(const auto& group : *_entry)
        {
            if(!group.contains(key))
            {
                continue;
            }
            if(found != nullptr && *found != group.at(key))
            {
                fail(key, "has two values");
            }
            found = &group.at(key);
        }
        return found;
    }

    template <typename Enum>
    static bool convert(const nlohmann::json& given, Enum& target, const Spelling<Enum>& spelling)
    {
        const auto member = spelling.member(given);
        target = member.value_or(target);
        return member.has_value();
    }

    template <typename T>
    static bool convert(const nlohmann::json& given, std::vector<T>& target)
    {
        for(const auto& item : given)
        {
            T value{};
            if(!convert(item, value))
            {
                return false;
            }
            target.push_back(value);
        }
        return given.is_array();
    }

    template <typename T>
    static bool convert(const nlohmann::json& given, T& target)
    {
        if constexpr(std::is_floating_point_v<T>)
        {
            if(given == "inf" || given == "-inf" || given == "nan" || given == "-nan")
            {
                target = static_cast<T>(std::stod(given.get<std::string>()));
                return true;
            }
            if(!given.is_number())
            {
                return false;
            }
            // Rounding is in the nature of a float, but becoming zero or infinite is not.
            const auto number = given.get<double>();
            target = static_cast<T>(number);
            return std::isinf(target) == std::isinf(number)
                   && (std::fpclassify(target) == FP_ZERO) == (std::fpclassify(number) == FP_ZERO);
        }
        else if constexpr(std::is_integral_v<T> && !std::is_same_v<T, bool>)
        {
            const auto number = integerOf<T>(given);
            target = number.value_or(target);
            return number.has_value();
        }
        else
        {
            try
            {
                given.get_to(target);
            }
            catch(const nlohmann::json::exception&)
            {
                return false;
            }
            // For a text that it does not know, the tree's table gives an enum's first member.
            const nlohmann::json kept = target;
            return kept == given;
        }
    }

    [[noreturn]] void fail(const std::string& key, const std::string& problem) const
    {
        throw std::runtime_error(_table + ": `" + key + "` " + problem);
    }

    std::string _table;
    const nlohmann::json* _entry;
};

} // namespace hipdnn_flatbuffers_sdk::json::op_fields

#endif // HIPDNN_FLATBUFFERS_SDK_SKIP_JSON_LIB
