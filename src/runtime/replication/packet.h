// What a server and a client send each other. A packet is a stream of words and a check; docs/replication.md has the
// format. Both ends have the same fingerprint, so it speaks in the core's own ids, rows and cells.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/machine/machine.h"
#include "runtime/replication/sharing.h"

namespace sw::packet {

// A record begins with a whole number: its subject times `record_types`, plus its type.
enum Type : uint8_t { Stored, Told, Arrival, Departure, Landed, Ended, News, Control };
inline constexpr uint64_t record_types = 8;

// The subjects of a Control record.
enum Order : uint8_t {
  Settings,   // Audiences and interest.
  FirstSent,  // The news that follow were first in the update of this number.
  Answering,  // Those that follow come of this request, or with 0 of none.
  Done,       // This request was carried out,
  Declined,   // or not.
  Lost,       // So many notices were.
  Taken,      // The server has had the requests up to this one.
};

class Writer {
 public:
  explicit Writer(std::string& bytes) : bytes_(bytes) {}

  void whole(uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes_ += static_cast<char>(value | 0x80);
    bytes_ += static_cast<char>(value);
  }
  void word(uint64_t bits);  // A value, a time or a count, in few bytes if it is a small whole number.
  void value(Value number) { word(bits_of(tidy(number))); }
  void head(Type type, uint64_t subject) { whole(subject * record_types + type); }
  void control(Order order, uint64_t number) {
    head(Control, order);
    whole(number);
  }

  void row(Type type, Id entity, Id position, uint64_t bits) {
    head(type, entity);
    whole(position);
    word(bits);
  }
  void arrival(const State& state, Id entity, Sight sight);
  void instance(const State& state, Id index);
  void ended(Id index, uint32_t serial) {
    head(Ended, index);
    whole(serial);
  }
  void notice(const Notice& told, std::span<const Value> arguments);
  void settings(std::span<const Audience> audiences, const Interest& interest);

  // An update with a `baseline` of 0 is complete, and its `clock` is the time. Any other's is the time since that one.
  void begin_update(uint64_t number, uint64_t baseline, Ticks clock, uint64_t fingerprint);
  void seal();

 private:
  std::string& bytes_;
};

struct Update {
  struct RowRecord {
    Id entity;
    Id row;
    uint64_t bits;
  };

  // All that the client knows of the entity follows. A row that does not has its first value.
  struct Entity {
    Id index;
    uint32_t serial;
    Id kind;
    uint64_t age;
    Sight sight;
  };

  struct Gone {
    Id index;
    uint32_t detail;  // Whether an entity has died, or an instance's serial.
  };

  struct Instance {
    Id index;
    sw::Instance record;
    std::vector<uint64_t> cells;
  };

  struct Item {
    uint64_t first_sent;
    Notice notice;  // `Answered` for the answer to a request.
    std::vector<Value> arguments;
    uint64_t lost = 0;  // If not 0, this stands for so many notices.
  };

  uint64_t number = 0;
  uint64_t baseline = 0;
  Ticks clock = 0;
  uint64_t last_request = 0;
  bool has_settings = false;
  std::vector<Audience> audiences;
  Interest interest;
  std::vector<Entity> arrivals;
  std::vector<Gone> departures;
  std::vector<RowRecord> stored;
  std::vector<RowRecord> told;
  std::vector<Instance> landed;
  std::vector<Gone> ended;
  std::vector<Item> news;
};

struct Request {
  uint64_t number = 0;
  Id action = no_id;
  std::vector<Argument> arguments;
};

struct Reply {
  uint64_t number = 0;
  uint64_t acknowledged = 0;
  std::vector<Request> requests;
};

std::string write_reply(const Reply& reply, uint64_t fingerprint);

// Each checks all that does not rest on a world's state, and gives what is wrong or an empty string. An update after
// which `wanted` gives false is read no further than its head.
std::string read_update(std::string_view bytes, const State& state, Update& update,
                        const std::function<bool()>& wanted);
std::string read_reply(std::string_view bytes, const Rules& rules, Reply& reply);

// Whether it is a value of this domain. A reference need only be of the right sort, since its thing may be out of
// sight.
bool fits(const Rules& rules, const Domain& domain, Value value);

}  // namespace sw::packet
