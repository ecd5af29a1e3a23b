// What the dice of a `throw` can show.
#pragma once

#include <span>
#include <vector>

#include "analysis/odds/digest_index.h"

namespace sw {

struct Face {
  Value value = 0;
  double chance = 0;
  double share = 0;  // Its chance, if no higher face shows. So the last face's is 1.
};

// Dice with the same faces lie at the same place, so a thread needs only one number to say which face is next.
class Faces {
 public:
  // The position of the first, which is the highest.
  Id place(std::span<const Face> die) {
    Digest digest;
    for (const Face& face : die) {
      digest.add(bits_of(face.value));
      digest.add(bits_of(face.chance));
    }
    const Id first = index_.find_or_add(digest, static_cast<Id>(faces_.size()));
    if (first == faces_.size()) faces_.insert(faces_.end(), die.begin(), die.end());
    return first;
  }

  Face operator[](size_t position) const { return faces_[position]; }
  [[nodiscard]] size_t bytes() const { return faces_.size() * sizeof(Face); }

 private:
  DigestIndex index_;
  std::vector<Face> faces_;
};

}  // namespace sw
