// What to call an entity, which has no name of its own.
#pragma once

#include <string>
#include <unordered_map>

#include "analysis/session.h"

namespace sw {

// The name that it has in a save or that the set-up gave it, or else its kind's, which is numbered by age if several
// need it: "module 2".
class EntityNames {
 public:
  explicit EntityNames(Session& session);

  // "none" if it did not exist.
  [[nodiscard]] std::string of(Value entity) const;

  // Whose aura gave this instance. Empty if none did.
  [[nodiscard]] std::string giver_of(Value instance) const;

 private:
  const State& state_;
  std::unordered_map<uint64_t, std::string> names_;
};

// "Gyro on stabiliser", or for a modifier in a kind's body "Ship (flagship)".
std::string borne_by(const ModifierLine& modifier, std::string_view label, std::string_view bearer);

}  // namespace sw
