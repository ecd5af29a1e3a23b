// Stands in for a network: it loses some packets, delays the rest by a few frames, and repeats one now and then.
#pragma once

#include <map>
#include <random>
#include <string>

namespace netplay {

class Link {
 public:
  struct Packet {
    int sent;  // The frame.
    std::string bytes;
  };

  Link(uint32_t seed, uint32_t loss_percent) : dice_(seed), loss_percent_(loss_percent) {}

  void send(int frame, std::string_view bytes) {
    bytes_sent += bytes.size();
    for (int copies = dice_() % 20 == 0 ? 2 : 1; copies > 0; --copies) {
      const int delay = 2 + static_cast<int>(dice_() % 5);
      if (dice_() % 100 >= loss_percent_) under_way_.emplace(frame + delay, Packet{frame, std::string(bytes)});
    }
  }

  bool receive(int frame, Packet& packet) {
    if (under_way_.empty() || under_way_.begin()->first > frame) return false;
    packet = std::move(under_way_.extract(under_way_.begin()).mapped());
    return true;
  }

  size_t bytes_sent = 0;

 private:
  std::mt19937 dice_;
  uint32_t loss_percent_;
  std::multimap<int, Packet> under_way_;  // By the frame of arrival.
};

}  // namespace netplay
