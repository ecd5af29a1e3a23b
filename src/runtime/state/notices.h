// What happened in a world, queued for the host to drain between operations.
#pragma once

#include <vector>

#include "base/memory.h"
#include "base/source.h"
#include "base/ticks.h"

namespace sw {

enum class NoticeKind : uint8_t {
  Changed,    // A watched member: id, before, after.
  Started,    // Effect id.
  Ended,      // Effect id, with a reason.
  Event,      // Event id, with its final arguments; `after` is 1 if it was cancelled.
  Fault,      // A timer or an expiry failed; id is for World::reported_fault.
  Created,    // Kind id.
  Destroyed,  // Kind id.
  Renewed,    // Effect id was applied again; before and after are its stacks.
  NewPhase,   // Effect id; before and after are phase numbers.
  Handled,    // A handler is about to run; `place` is its heading, and id its effect, or no_id for a kind's.
  Stored,     // Member id was assigned, or a pool was fitted: before, after. For a list, one of them is none.
  Overfull,   // After a load, slot id holds `before` and has `after` in use.
  Answered,   // On a replica: a request for action id has been carried out, if `after` is 1.
  Corrected,  // What was `foretold` happened otherwise,
  Retracted,  // or not at all.
};

constexpr uint32_t notice_bit(NoticeKind kind) { return 1U << static_cast<int>(kind); }

// Entities come into a client's sight and leave it, which it finds out for itself.
inline constexpr uint32_t replicated_notices = notice_bit(NoticeKind::Started) | notice_bit(NoticeKind::Ended) |
                                               notice_bit(NoticeKind::Event) | notice_bit(NoticeKind::Renewed) |
                                               notice_bit(NoticeKind::NewPhase) | notice_bit(NoticeKind::Stored);

enum class EndReason : uint8_t { Removed, Expired, ConditionFailed, UsedUp, BearerDestroyed };

// What was running when something happened; see sw_notice.
struct Cause {
  enum Sort : uint8_t { None, Effect, Action, Event, Kind };

  Sort sort = None;
  Id id = no_id;
};

struct Notice {
  NoticeKind kind = NoticeKind::Changed;
  EndReason reason = EndReason::Removed;
  Id id = no_id;
  Ticks time = 0;
  Value entity = none;
  Value instance = none;
  uint64_t user_data = 0;  // The entity's, which may be gone by the time the host reads this.
  Value before = 0;
  Value after = 0;
  uint32_t first_argument = 0;
  uint32_t argument_count = 0;
  Place place;  // The statement or handler that caused it, if there is one.
  Value asked = 0;
  Cause cause;
  Value source = none;
  uint64_t source_user_data = 0;
  uint64_t instance_user_data = 0;
  uint32_t depth = 0;
  NoticeKind foretold = NoticeKind::Changed;
  uint64_t request = 0;

  [[nodiscard]] bool is_about_instance() const {
    return kind == NoticeKind::Started || kind == NoticeKind::Ended || kind == NoticeKind::Renewed ||
           kind == NoticeKind::NewPhase;
  }
};

// Which notices somebody wants.
struct Interest {
  uint32_t kinds = 0;       // The notice_bit of each that is wanted whole.
  std::vector<Id> members;  // Sorted.
  std::vector<Id> events;

  [[nodiscard]] bool takes(NoticeKind kind, Id id) const {
    return (kinds & notice_bit(kind)) ||
           (kind == NoticeKind::Stored && std::binary_search(members.begin(), members.end(), id)) ||
           (kind == NoticeKind::Event && std::binary_search(events.begin(), events.end(), id));
  }

  void subscribe(NoticeKind kind, Id id, bool wanted) {
    std::vector<Id>& ids = kind == NoticeKind::Event ? events : members;
    const auto at = std::lower_bound(ids.begin(), ids.end(), id);
    const bool present = at != ids.end() && *at == id;
    if (wanted && !present) ids.insert(at, id);
    if (!wanted && present) ids.erase(at);
  }

  void add(const Interest& other) {
    kinds |= other.kinds;
    for (const Id id : other.members) subscribe(NoticeKind::Stored, id, true);
    for (const Id id : other.events) subscribe(NoticeKind::Event, id, true);
  }
};

// It grows up to its capacity, or a quarter of the world's memory. Then newer notices are counted and dropped.
struct NoticeQueue {
  explicit NoticeQueue(const Allocator& allocator) : list(allocator), arguments(allocator) {}

  Buffer<Notice> list;
  Buffer<Value> arguments;
  uint32_t head = 0;
  uint32_t passed = 0;  // On a server: how many it has passed on to its clients.
  uint32_t capacity = 0;
  uint64_t dropped = 0;

  void want(Interest interest) {
    interest_ = std::move(interest);
    kinds_ = interest_.kinds | (interest_.members.empty() ? 0 : notice_bit(NoticeKind::Stored)) |
             (interest_.events.empty() ? 0 : notice_bit(NoticeKind::Event));
  }
  [[nodiscard]] const Interest& interest() const { return interest_; }

  // Whether any notice of a kind may be wanted, which is all that a hot path asks.
  [[nodiscard]] bool wants(NoticeKind kind) const { return kinds_ & notice_bit(kind); }
  [[nodiscard]] bool wants_any(NoticeKind a, NoticeKind b) const { return kinds_ & (notice_bit(a) | notice_bit(b)); }
  [[nodiscard]] std::span<const Value> arguments_of(const Notice& notice) const {
    return {arguments.begin() + notice.first_argument, notice.argument_count};
  }

  // A host that never polls must not run its world out of memory.
  [[nodiscard]] bool is_full(uint64_t memory_limit) const {
    return list.size() - head >= capacity || list.bytes() + arguments.bytes() >= memory_limit / 4;
  }

  [[nodiscard]] bool push(const Notice& notice, std::span<const Value> values) {
    if (!list.make_room(1) || !arguments.make_room(values.size())) return false;
    Notice& queued = list.extend_reserved() = notice;
    queued.first_argument = arguments.size();
    queued.argument_count = static_cast<uint32_t>(values.size());
    for (const Value argument : values) arguments.push_reserved(argument);
    return true;
  }

  // From `first` on, leaves those that `keep` wants and that there is room for.
  template <typename Keep>
  void sift(uint32_t first, uint64_t memory_limit, const Keep& keep) {
    const std::span<Notice> sifted(list.begin() + first, list.end());
    if (sifted.empty()) return;
    list.truncate(first);
    arguments.truncate(sifted[0].first_argument);
    for (Notice& notice : sifted) {
      if (!keep(notice)) continue;
      if (is_full(memory_limit) || !push(notice, arguments_of(notice))) ++dropped;
    }
  }

  void clear() {
    head = passed = 0;
    list.truncate(0);
    arguments.truncate(0);
  }

 private:
  uint32_t kinds_ = 0;
  Interest interest_;
};

}  // namespace sw
