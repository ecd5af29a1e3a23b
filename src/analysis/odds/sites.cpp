#include "analysis/odds/sites.h"

namespace sw {

Sites::Site& Sites::look_up(const Frame& frame) {
  const auto [found, added] = sites_.try_emplace(frame.next);
  // An event takes its parameters back from the registers of its handler.
  const Handler* handler = frame.chunk->handler;
  const size_t handed_back = handler && handler->trigger == Trigger::Event ? handler->parameters.size() : 0;
  if (added) found->second.live = live_registers(*frame.chunk, frame.next, handed_back);
  return found->second;
}

const Outlook& Sites::outlook(const Frame& frame) {
  std::optional<Outlook>& known = at(frame).outlook;
  if (!known) known.emplace(*frame.chunk, frame.next);
  return *known;
}

Digest Sites::digest(const Thread& thread) {
  Digest out;
  const auto add_register = [&](uint32_t at) { out.add(bits_of(tidy(thread.registers[at]))); };
  for (const Frame& frame : thread.frames) {
    out.add(reinterpret_cast<uintptr_t>(frame.next) + (uint64_t{frame.listed} << 44));
    out.add(uint64_t{frame.self} << 32 | frame.instance);
    for_each_live(thread, frame, add_register);
    for (uint32_t at = frame.top() - frame.listed; at < frame.top(); ++at) add_register(at);
  }
  return out;
}

}  // namespace sw
