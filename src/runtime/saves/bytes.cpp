// An image as bytes. One description of the layout serves for writing and for reading, so they cannot disagree.
#include <unordered_map>

#include "base/text.h"
#include "runtime/saves/image.h"

namespace sw {
namespace {

constexpr std::string_view signature = "STATSAVE";
constexpr size_t header_size = 24;
constexpr size_t checksum_size = 8;

// FNV-1a, in which a change to any one byte always changes the result.
uint64_t checksum(std::string_view bytes) {
  uint64_t hash = 0xCBF29CE484222325;
  for (const char byte : bytes) hash = (hash ^ static_cast<uint8_t>(byte)) * 0x100000001B3;
  return hash;
}

void put_fixed(std::string& out, uint64_t value, int size) {
  for (int i = 0; i < size; ++i) out += static_cast<char>(value >> (8 * i));
}

uint64_t get_fixed(std::string_view bytes) {
  uint64_t value = 0;
  for (size_t i = 0; i < bytes.size(); ++i) value |= uint64_t{static_cast<uint8_t>(bytes[i])} << (8 * i);
  return value;
}

class ByteWriter {
 public:
  void whole(uint64_t value, uint64_t /*most*/ = 0) {
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    bytes += static_cast<char>(value);
  }
  void choice(auto value, auto /*last*/) { whole(static_cast<uint64_t>(value)); }
  void integer(int64_t value) {
    whole(value < 0 ? static_cast<uint64_t>(-value) * 2 - 1 : static_cast<uint64_t>(value) * 2);
  }
  void number(double value) { put_fixed(bytes, bits_of(value), 8); }
  void time(Ticks ticks) { whole(ticks == never ? 0 : static_cast<uint64_t>(ticks) + 1); }

  // A text is spelt out once, and after that known by its number.
  void text(std::string_view value) {
    const auto [known, fresh] = texts_.try_emplace(value, texts_.size() + 1);
    whole(fresh ? 0 : known->second);
    if (!fresh) return;
    whole(value.size());
    bytes += value;
  }

  void list(const auto& items, const auto& each) {
    whole(items.size());
    for (const auto& item : items) each(item);
  }

  static constexpr uint64_t format = save_format_version;
  std::string bytes;

 private:
  std::unordered_map<std::string_view, uint64_t> texts_;
};

// After anything that makes no sense it reads only zeros, and `sound` says so.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest(bytes), allowance_(64 * uint64_t{bytes.size()} + (1 << 20)) {}

  void whole(uint64_t& value, uint64_t most = UINT64_MAX) {
    value = 0;
    uint64_t byte = 0x80;
    for (int shift = 0; byte & 0x80; shift += 7) {
      byte = get_fixed(take(1));
      sound &= shift < 63 || byte <= 1;
      if (!sound) break;
      value |= (byte & 0x7F) << shift;
    }
    sound &= value <= most;
    if (!sound) value = 0;
  }
  template <typename T>
  void choice(T& value, T last) {
    value = static_cast<T>(next(static_cast<uint64_t>(last)));
  }
  void integer(int64_t& value) {
    const auto folded = static_cast<int64_t>(next(UINT32_MAX));
    value = folded & 1 ? -(folded + 1) / 2 : folded / 2;
  }
  void number(double& value) {
    value = tidy(value_of(get_fixed(take(8))));
    sound &= sw::number::finite(value);
  }
  void time(Ticks& ticks) {
    const uint64_t shifted = next(2 * static_cast<uint64_t>(max_ticks) + 1);
    ticks = shifted == 0 ? never : static_cast<Ticks>(shifted - 1);
  }

  void text(std::string_view& value) {
    const uint64_t known = next(texts_.size());
    value = known == 0 ? texts_.emplace_back(take(next(rest.size()))) : texts_[known - 1];
    spend(value.size() / 4);
  }
  void text(std::string& value) {
    std::string_view view;
    text(view);
    if (sound) value = view;
  }

  void list(auto& items, const auto& each) {
    for (uint64_t count = next(rest.size()); count > 0 && spend(sizeof items[0]); --count) each(items.emplace_back());
  }

  uint64_t format = 0;
  std::string_view rest;
  bool sound = true;

 private:
  uint64_t next(uint64_t most) {
    uint64_t value = 0;
    whole(value, most);
    return value;
  }

  std::string_view take(uint64_t size) {
    sound &= size <= rest.size();
    const std::string_view taken = rest.substr(0, sound ? static_cast<size_t>(size) : 0);
    rest.remove_prefix(taken.size());
    return taken;
  }

  // Keeps a small file from asking for much memory.
  bool spend(uint64_t size) {
    sound &= size <= allowance_;
    allowance_ -= sound ? size : 0;
    return sound;
  }

  std::vector<std::string_view> texts_;
  uint64_t allowance_;
};

void transfer_datum(auto& io, auto& datum) {
  io.choice(datum.tag, io.format == 1 ? Image::Datum::Unseen : Image::Datum::Effect);
  if (datum.tag == Image::Datum::Number) io.number(datum.number);
  if (datum.tag == Image::Datum::Bool) io.whole(datum.whole, 1);
  if (datum.tag == Image::Datum::Reference || datum.tag == Image::Datum::Dice) io.whole(datum.whole);
  if (datum.tag == Image::Datum::Enum || datum.tag == Image::Datum::Set || datum.tag == Image::Datum::Text ||
      datum.tag == Image::Datum::Effect)
    io.list(datum.names, [&](auto& name) { io.text(name); });
}

void transfer_slots(auto& io, auto& slots) {
  io.list(slots, [&](auto& slot) {
    io.text(slot.name);
    transfer_datum(io, slot.datum);
  });
}

void transfer_clock_and_aura(auto& io, auto& thing) {
  io.choice(thing.given, true);
  if (thing.given) io.whole(thing.tether);
  io.choice(thing.paced, true);
  if (!thing.paced) return;
  io.number(thing.pace);
  io.time(thing.paced_for);
}

void transfer_thing(auto& io, auto& thing) {
  io.choice(thing.sort, Image::Thing::Modifiers);
  if (thing.sort != Image::Thing::Modifiers) {
    io.text(thing.name);
    transfer_slots(io, thing.values);
    io.list(thing.memories, [&](auto& memory) {
      io.text(memory.owner);
      io.choice(memory.word, Image::Memory::OnChange);
      io.text(memory.heading);
      memory.word == Image::Memory::Every ? io.time(memory.left) : transfer_datum(io, memory.seen);
    });
  }
  if (thing.sort == Image::Thing::Entity) {
    io.whole(thing.user_data);
    return transfer_slots(io, thing.tops);
  }
  if (io.format >= 2) io.whole(thing.user_data);
  io.whole(thing.bearer);
  io.whole(thing.source);
  io.whole(thing.stacks, static_cast<uint64_t>(limits::stacks));
  io.time(thing.elapsed);
  io.time(thing.left);
  if (thing.sort == Image::Thing::Instance) {
    if (io.format >= 2) transfer_clock_and_aura(io, thing);
    io.whole(thing.phase, limits::handlers);
    io.list(thing.phase_ends, [&](auto& end) { io.time(end); });
    return io.list(thing.counts, [&](auto& count) {
      io.text(count.event);
      io.whole(count.left, static_cast<uint64_t>(max_units));
    });
  }
  io.list(thing.modifiers, [&](auto& modifier) {
    io.text(modifier.member);
    io.text(modifier.layer);
    io.choice(modifier.change, Change::AtMost);
    io.integer(modifier.priority);
    transfer_datum(io, modifier.amount);
    io.text(modifier.label);
    if (io.format >= 2) transfer_slots(io, modifier.context);
  });
}

void transfer_image(auto& io, auto& image) {
  io.choice(image.whole_world, true);
  io.choice(image.counts_turns, true);
  io.time(image.now);
  io.whole(image.generator);
  if (io.format >= 2) io.whole(image.fingerprint);
  io.list(image.things, [&](auto& thing) { transfer_thing(io, thing); });
}

// What must hold whatever the rules are.
bool hangs_together(const Image& image) {
  const auto is_entity = [&](uint64_t position) { return image.things[position - 1].sort == Image::Thing::Entity; };
  if (image.things.empty() || !is_entity(1) || image.now > max_ticks) return false;
  for (size_t i = 0; i < image.things.size(); ++i) {
    const Image::Thing& thing = image.things[i];
    if (thing.sort == Image::Thing::Entity) {
      if ((thing.name == "world") != (image.whole_world && i == 0) || (i > 0 && !image.whole_world)) return false;
    } else if (thing.bearer == 0 || thing.bearer > i || !is_entity(thing.bearer) ||
               thing.source > image.things.size() || (thing.source != 0 && !is_entity(thing.source)) ||
               thing.stacks == 0 || thing.elapsed == never || thing.pace < 0 || thing.paced_for > max_ticks ||
               thing.tether > i || thing.phase > thing.phase_ends.size()) {
      return false;
    }
  }
  return true;
}

}  // namespace

std::string write_image(const Image& image) {
  ByteWriter writer;
  transfer_image(writer, image);
  std::string out(signature);
  put_fixed(out, save_format_version, 4);
  put_fixed(out, numerics_version, 4);
  put_fixed(out, writer.bytes.size(), 8);
  out += writer.bytes;
  put_fixed(out, checksum(out), checksum_size);
  return out;
}

std::string read_image(std::string_view bytes, Image& image) {
  if (!signature.starts_with(bytes.substr(0, signature.size()))) return "this is not a Statwright save";
  if (bytes.size() < header_size + checksum_size)
    return join("the save is cut short: it has only ", bytes.size(), " bytes");
  const size_t body_size = bytes.size() - header_size - checksum_size;
  const uint64_t promised = get_fixed(bytes.substr(16, 8));
  if (promised > body_size) return join("the save is cut short: ", promised - body_size, " bytes are missing");
  if (promised < body_size ||
      checksum(bytes.substr(0, header_size + body_size)) != get_fixed(bytes.substr(header_size + body_size))) {
    return "the save is damaged: its checksum or its length is wrong";
  }
  const uint64_t format = get_fixed(bytes.substr(8, 4));
  if (format < 1 || format > save_format_version) {
    return join("the save has format ", format, ", and this version of Statwright reads only formats 1 to ",
                save_format_version);
  }
  ByteReader reader(bytes.substr(header_size, body_size));
  reader.format = format;
  transfer_image(reader, image);
  return reader.sound && reader.rest.empty() && hangs_together(image)
             ? ""
             : "the save is damaged: what it holds makes no sense";
}

}  // namespace sw
