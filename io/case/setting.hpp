// A case as the user wrote it: a tree of values, each of which knows where it came from.
#pragma once

#include <cstddef>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/text.hpp"
#include "solver/errors.hpp"

namespace squall::input {

// One of the words that a key takes, beside its meaning.
template <class Value>
struct Choice {
  std::string_view name;
  Value value;
};

struct Origin {
  std::string place;  // "cavity.toml:12" or "--set time.end=5"
  int rank = 0;       // 0 for the file, n for the nth --set; a higher rank prevails
};

struct Setting {
  // An `absent` setting was taken away by --set KEY=none. It stays so that its key is checked.
  enum class Type : std::uint8_t { absent, boolean, integer, real, string, list, table };

  Type type = Type::table;
  std::string name;  // within its table
  std::string key;   // for messages: dotted and in full, as the user wrote it
  Origin origin;
  std::int64_t integer = 0;
  double real = 0;
  std::string text;          // of a string or a boolean; for a number from --set, as it was typed
  std::list<Setting> items;  // of a list or a table, in the order written
  bool is_patch = false;     // a table on the way to the key of a --set: it adds to what is there
  // The fingerprint of the value that this setting came to, which evaluating it leaves here. A
  // reader that brings several spellings to one value overwrites it. See fingerprint.hpp.
  mutable std::string resolved;

  static Setting of_integer(std::int64_t value);
  static Setting of_real(double value);
  static Setting of_string(std::string_view value);
  static Setting of_list(const std::vector<Setting>& values);

  // Throws InputError with the place and the key.
  [[noreturn]] void fail(std::string_view problem) const;
  // Fails with "expected `what`, not VALUE".
  [[noreturn]] void fail_expecting(std::string_view what) const;
  // Calls `action`, and adds the place and the key to an InputError from it.
  template <class Action>
  decltype(auto) locate_errors(Action&& action) const {
    try {
      return std::forward<Action>(action)();
    } catch (const InputError& error) {
      fail(error.what());
    }
  }

  // The index of this string among the `options`. Lower-case options match in any letter case.
  [[nodiscard]] std::size_t choice(const Names& options) const;
  // The value that this string names in an array of Choice.
  [[nodiscard]] auto meaning(const auto& choices) const {
    return choices[choice(names_of(choices))].value;
  }
  // True or false, in any letter case: a spreadsheet writes TRUE.
  [[nodiscard]] bool flag() const;
  // A string. What looks like a number after --set counts too: the shell takes quotes away.
  // Fails for a Windows path in double quotes, where TOML has made a tab of the \t in "a\tank.stl".
  [[nodiscard]] const std::string& string() const;

  // The methods below are for tables. Pointers and references to entries stay valid.

  // Fails if this entry is there and is none of the `options`. Call it before allow_only(), or a
  // choice that does not exist is blamed on the keys that the user gave with it.
  void check_choice(std::string_view entry, const Names& options);
  // Fails unless this is a table with none but these keys.
  void allow_only(const Names& keys) const;
  // The entries that are not absent.
  [[nodiscard]] std::vector<Setting*> entries();
  [[nodiscard]] Setting* find(std::string_view entry);
  // Whichever of these entries was set last; of equals, the first. Null if there is none.
  [[nodiscard]] Setting* latest(const Names& keys);
  // `example` shows a value in the message if the entry is missing.
  Setting& require(std::string_view entry, std::string_view example);
  // Adds the entry if it is missing, so that the tree comes to hold the case in full.
  Setting& with_default(std::string_view entry, Setting value);
  // Adds an entry, or replaces the one of its name.
  Setting& put(Setting entry);
  // Fails on each of these keys, which cannot stand beside `choice`. One that was written before a
  // --set made the choice is dropped instead.
  void rule_out(const Names& keys, const Setting& choice, std::string_view reason);

  [[nodiscard]] std::string key_of(std::string_view entry) const;
};

}  // namespace squall::input
