// What the output of `statwright bindings PACK --for c++` is made of; see docs/bindings.md. Each typed id is also the
// plain id of statwright.hpp, so every method of World and Rules takes it.
#pragma once

#include <array>

#include "statwright.hpp"

namespace statwright::bindings {

// ---- Values

template <typename E>
struct Set {
  uint64_t bits = 0;

  Set() = default;
  Set(std::initializer_list<E> members) {
    for (const E member : members) insert(member);
  }

  [[nodiscard]] bool contains(E member) const { return (bits & bit(member)) != 0; }
  void insert(E member) { bits |= bit(member); }
  void erase(E member) { bits &= ~bit(member); }
  friend bool operator==(Set a, Set b) { return a.bits == b.bits; }
  friend bool operator!=(Set a, Set b) { return a.bits != b.bits; }

 private:
  static uint64_t bit(E member) { return member == E::none ? 0 : uint64_t{1} << static_cast<int>(member); }
};

// What an action gives if it returns nothing.
struct Nothing {};

// An argument that has no default, so that leaving it out does not compile.
template <typename T>
struct Required {
  Required(T given) : value(std::move(given)) {}
  template <typename Given, typename = std::enable_if_t<std::is_convertible_v<Given, T>>>
  Required(const Given& given) : value(static_cast<T>(given)) {}

  T value;
};

// Arguments as any method of World takes them.
template <size_t most>
class ArgList {
 public:
  template <typename Id, typename T>
  ArgList& add(const Id& id, const Required<T>& given) {
    args_[size_++] = id(given.value);
    return *this;
  }
  template <typename Id, typename T>
  ArgList& add(const Id& id, const std::optional<T>& given) {
    if (given) args_[size_++] = id(*given);
    return *this;
  }

  [[nodiscard]] const sw_arg* data() const { return args_.data(); }
  [[nodiscard]] size_t size() const { return size_; }

 private:
  std::array<sw_arg, most> args_{};
  size_t size_ = 0;
};

// ---- Binding

// Looks names up, and notes each that is missing or is not what it was.
class Binder {
 public:
  struct Found {
    const sw_declaration* about = nullptr;
    std::string path;  // "creature.strength"

    [[nodiscard]] sw_id id() const { return about ? about->id : 0; }
  };

  // The rules, and their effects by position.
  struct Effects {
    Rules rules;
    std::vector<statwright::Effect> all;
  };

  explicit Binder(const Rules& rules)
      : effects_(std::make_shared<Effects>(Effects{rules, rules.list<statwright::Effect>()})) {}

  [[nodiscard]] const Rules& rules() const { return effects_->rules; }
  [[nodiscard]] const std::shared_ptr<const Effects>& effects() const { return effects_; }

  template <typename Target>
  Found bind(Target& target, const char* name, std::string_view signature, const Found* owner = nullptr) {
    const Found found = find(Target::sort, name, signature, owner);
    target.id = found.id();
    if constexpr (std::is_base_of_v<Completed, Target>) {
      if (found.about) target.complete(*this, found);
    }
    return found;
  }

  Found find(sw_sort sort, const char* name, std::string_view signature, const Found* owner) {
    if (owner && !owner->about) return {};
    const std::string path = owner ? owner->path + "." + name : name;
    const sw_declaration* about =
        sw_describe(rules().get(), sw_find(rules().get(), sort, owner ? owner->id() : 0, sw_str(name)));
    if (!about) {
      report(sort, path, "is missing");
    } else if (view(about->name) != name) {
      report(sort, path, "is now named `" + std::string(view(about->name)) + "`");
    } else if (const std::string now = signature_of(*about); now != signature) {
      report(sort, path, "was `" + std::string(signature) + "`, and is now `" + now + "`");
    }
    return {about, path};
  }

  void report(sw_sort sort, const std::string& path, const std::string& problem) {
    static constexpr const char* sorts[] = {"",       "kind",     "preset", "member", "effect",   "parameter", "event",
                                            "action", "function", "layer",  "enum",   "constant", "phase"};
    problems_ += std::string("\n  ") + sorts[sort] + " `" + path + "` " + problem;
  }

  // Empty if all is well.
  [[nodiscard]] std::string error() const {
    if (!rules().ok()) return "the rules did not load:\n" + std::string(view(rules().about().report));
    return problems_.empty() ? "" : "the rules do not fit the bindings; run `statwright bindings` again:" + problems_;
  }

  // The mark of an id that holds more than itself.
  struct Completed {};

 private:
  [[nodiscard]] std::string name_of(const char* before, sw_id id) const {
    const sw_declaration* about = sw_describe(rules().get(), id);
    return about ? before + std::string(view(about->name)) : "";
  }

  // As src/report/bindings/interface.cpp words it.
  [[nodiscard]] std::string signature_of(const sw_declaration& about) const {
    static constexpr const char* forms[] = {"", "input ", "stat ", "roll ", "pool ", "link ", "slot ", "many "};
    static constexpr const char* types[] = {"none",   "number",   "bool", "enum", "set",
                                            "entity", "instance", "dice", "text", "effect"};
    const std::string abstract = about.is_abstract ? "abstract " : "";
    if (about.sort == SW_KIND || about.sort == SW_PRESET) return name_of("of ", about.owner);
    if (about.sort == SW_EFFECT) return abstract + name_of("for ", about.type_of);
    if (about.sort == SW_CONSTANT && about.owner) return "at " + std::to_string(static_cast<int>(about.value));
    const bool may_be_none = about.type == SW_TYPE_ENUM && about.is_optional;
    return abstract + forms[about.form] + types[about.type] + name_of(" ", about.type_of) +
           (may_be_none ? " or none" : "");
  }

  std::shared_ptr<const Effects> effects_;
  std::string problems_;
};

// The base of the generated `Names`. If binding fails, all of its ids are 0, which every call refuses.
class Bound {
 public:
  [[nodiscard]] bool ok() const { return error_.empty(); }
  [[nodiscard]] const std::string& error() const { return error_; }

  template <typename Names>
  static Names finish(Names names, const Binder& binder) {
    std::string error = binder.error();
    if (!error.empty()) names = {};
    names.Bound::error_ = std::move(error);
    return names;
  }

 private:
  std::string error_ = "the names have not been bound";
};

// ---- Between a type and the engine's doubles

template <typename T>
struct Codec : Binder::Completed {
  [[nodiscard]] double encode(const T& value) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<int32_t>(value);
    } else {
      return Value(value).value;
    }
  }
  [[nodiscard]] T decode([[maybe_unused]] double value) const {
    if constexpr (std::is_enum_v<T>) {
      return static_cast<T>(static_cast<int32_t>(value));
    } else if constexpr (std::is_same_v<T, Nothing>) {
      return {};
    } else {
      return *detail::typed<T>(SW_OK, value);
    }
  }
  void complete(Binder&, const Binder::Found&) {}
};

template <typename E>
struct Codec<Set<E>> : Binder::Completed {
  [[nodiscard]] double encode(Set<E> value) const { return static_cast<double>(value.bits); }
  [[nodiscard]] Set<E> decode(double value) const {
    Set<E> set;
    set.bits = static_cast<uint64_t>(value);
    return set;
  }
  void complete(Binder&, const Binder::Found&) {}
};

// An effect with the id 0 is `none`.
template <>
struct Codec<statwright::Effect> : Binder::Completed {
  [[nodiscard]] double encode(statwright::Effect effect) const {
    return effect.id != 0 && effects_ ? effects_->rules.value(effect) : SW_NO_CHOICE;
  }
  [[nodiscard]] statwright::Effect decode(double value) const {
    const bool is_known = effects_ && value >= 0 && value < static_cast<double>(effects_->all.size());
    return is_known ? effects_->all[static_cast<size_t>(value)] : statwright::Effect{};
  }
  void complete(Binder& binder, const Binder::Found&) { effects_ = binder.effects(); }

 private:
  std::shared_ptr<const Binder::Effects> effects_;
};

// An id that has or gives a `T`. `decode` also reads the `before` and `after` of a notice.
template <typename Id, typename T>
struct Typed : Id, Codec<T> {
  using Type = T;

  sw_arg operator()(const T& value) const { return {this->id, this->encode(value)}; }

 protected:
  [[nodiscard]] Result<T> typed(const Result<double>& result) const {
    return {{result}, result.ok() ? this->decode(result.value) : T{}};
  }
};

// ---- Parameters

template <typename T>
struct Parameter : Typed<statwright::Parameter, T> {
  Result<T> get(World& world, Instance instance) const { return this->typed(world.get(instance, *this)); }
  auto set(World& world, Instance instance, const T& value) const {
    return world.set(instance, *this, this->encode(value));
  }

  // Nothing if the client left it out, or asked for another action.
  [[nodiscard]] std::optional<T> read(const sw_request& request) const {
    for (size_t i = 0; i < request.count; ++i) {
      if (request.args[i].id == this->id) return this->decode(request.args[i].value);
    }
    return std::nullopt;
  }

  // What an effect binds this to, or its default, if that is constant.
  [[nodiscard]] std::optional<T> of(const Rules& rules, statwright::Effect effect) const {
    const std::optional<double> value = rules.constant(effect, *this);
    return value ? std::optional<T>(this->decode(*value)) : std::nullopt;
  }
};

struct NoParameters {
  struct Args {};
  struct Values {};

  void _bind(Binder&, const Binder::Found&) {}
  [[nodiscard]] ArgList<0> _pack(const Args&) const { return {}; }
  template <typename Read>
  [[nodiscard]] Values _read(Read) const {
    return {};
  }
};

// `Parameters` is generated, with the same parts as NoParameters.
template <typename Base, typename Parameters>
struct Taking : Base {
  using Args = typename Parameters::Args;

  Parameters parameters;

  [[nodiscard]] auto args(const Args& given = {}) const { return parameters._pack(given); }
  void complete(Binder& binder, const Binder::Found& found) {
    Base::complete(binder, found);
    parameters._bind(binder, found);
  }
};

// ---- Members

template <typename T, typename Parameters = NoParameters>
struct Stat : Taking<Typed<Member, T>, Parameters> {
  Result<T> get(World& world, Entity entity, [[maybe_unused]] const typename Parameters::Args& context = {}) const {
    if constexpr (std::is_same_v<Parameters, NoParameters>) {
      return this->typed(world.get(entity, *this));
    } else {
      return this->typed(world.get(entity, *this, this->args(context)));
    }
  }
};

// An input, a pool or a link.
template <typename T, typename Parameters = NoParameters>
struct Stored : Stat<T, Parameters> {
  auto set(World& world, Entity entity, const T& value) const { return world.set(entity, *this, this->encode(value)); }
};

template <typename T, typename Parameters = NoParameters>
struct Roll : Taking<Typed<Member, T>, Parameters> {
  Result<T> roll(World& world, Entity entity, const typename Parameters::Args& context = {}) const {
    return this->typed(world.roll(entity, *this, this->args(context)));
  }
};

// A Stat or a Stored with an index.
template <template <typename, typename> class Form, typename T, typename Parameters>
struct Indexed : Form<T, Parameters> {
  using Cell = Form<T, NoParameters>;

  // Its id is 0 if a part of the index is left out, or is outside its range.
  [[nodiscard]] Cell cell(const typename Parameters::Args& index) const {
    const auto given = this->args(index);
    if (cells_.empty() || given.size() != axes_.size()) return {};
    size_t position = 0;
    for (const Axis& axis : axes_) {
      const double offset = sw_arg_value(given.data(), given.size(), axis.parameter) - axis.first;
      if (!(offset >= 0 && offset < static_cast<double>(axis.count))) return {};
      if (static_cast<double>(static_cast<size_t>(offset)) != offset) return {};
      position = position * axis.count + static_cast<size_t>(offset);
    }
    Cell found;
    static_cast<Typed<Member, T>&>(found) = *this;
    found.id = cells_[position].id;
    return found;
  }

  void complete(Binder& binder, const Binder::Found& found) {
    Form<T, Parameters>::complete(binder, found);
    const Rules& rules = binder.rules();
    for (const Member member : rules.list<Member>(Kind{found.about->owner})) {
      if (rules.describe(member)->indexed == found.id()) cells_.push_back(member);
    }
    if (cells_.empty()) return binder.report(SW_MEMBER, found.path, "no longer has cells");
    for (const auto parameter : rules.list<statwright::Parameter>(Member{found.id()})) {
      axes_.push_back(axis_of(rules, *rules.describe(parameter)));
    }
  }

 private:
  struct Axis {
    sw_id parameter;
    double first;
    size_t count;
  };

  static Axis axis_of(const Rules& rules, const sw_declaration& index) {
    if (index.type == SW_TYPE_BOOL) return {index.id, 0, 2};
    if (index.type == SW_TYPE_ENUM) return {index.id, 0, sw_list(rules.get(), SW_CONSTANT, index.type_of, nullptr, 0)};
    return {index.id, index.low, static_cast<size_t>(index.high - index.low) + 1};
  }

  std::vector<Axis> axes_;
  std::vector<Member> cells_;  // The last axis changes fastest.
};

// ---- Effects, events, calls and constants

template <typename Id>
struct Untyped : Id, Binder::Completed {
  void complete(Binder&, const Binder::Found&) {}
};

// An abstract effect.
template <typename Parameters>
struct Family : Taking<Untyped<statwright::Effect>, Parameters> {};

template <typename Parameters>
struct Effect : Family<Parameters> {
  Result<Instance> apply(World& world, Entity bearer, const typename Parameters::Args& given = {},
                         Entity source = {}) const {
    return world.apply(bearer, *this, this->args(given), source);
  }
};

template <typename Parameters = NoParameters>
struct Event : Taking<Untyped<statwright::Event>, Parameters> {
  struct Outcome {
    typename Parameters::Values args{};
    bool cancelled = false;
  };

  Result<Outcome> send(World& world, Entity entity, const typename Parameters::Args& given = {}) const {
    const auto sent = world.send(entity, *this, this->args(given));
    return {{sent}, sent.ok() ? outcome(*sent.value) : Outcome{}};
  }

  // Nothing if the notice is about something else.
  [[nodiscard]] std::optional<Outcome> read(const sw_notice& notice) const {
    if (notice.kind != SW_NOTICE_EVENT || notice.id != this->id) return std::nullopt;
    return outcome(*notice.outcome);
  }

 private:
  [[nodiscard]] Outcome outcome(const sw_outcome& lent) const {
    const auto value = [&](statwright::Parameter parameter) {
      return sw_arg_value(lent.args, lent.count, parameter.id);
    };
    return {this->parameters._read(value), lent.cancelled};
  }
};

template <typename Id, typename T, typename Parameters = NoParameters>
struct Callable : Taking<Typed<Id, T>, Parameters> {
  Result<T> call(World& world, const typename Parameters::Args& given = {}) const {
    return this->typed(world.call(static_cast<const Id&>(*this), this->args(given)));
  }
};

template <typename T>
struct Constant : Typed<statwright::Constant, T> {
  T value{};

  void complete(Binder& binder, const Binder::Found& found) {
    Codec<T>::complete(binder, found);
    value = this->decode(found.about->value);
  }
};

template <typename E, typename Fields = NoParameters>
struct Enum : statwright::Enum, Binder::Completed {
  // For its label and its doc. The id of `none` is 0.
  statwright::Constant operator[](E member) const { return row(member).constant; }

  // Those of `none` are zero.
  [[nodiscard]] const typename Fields::Values& fields(E member) const { return row(member).fields; }

  void complete(Binder& binder, const Binder::Found& found) {
    Fields ids;
    ids._bind(binder, found);
    const Rules& rules = binder.rules();
    for (const auto member : rules.list<statwright::Constant>(statwright::Enum{found.id()})) {
      const auto value = [&](statwright::Parameter field) { return rules.constant(member, field).value_or(0); };
      rows_.push_back({member, ids._read(value)});
    }
  }

 private:
  struct Row {
    statwright::Constant constant;
    typename Fields::Values fields{};
  };

  [[nodiscard]] const Row& row(E member) const {
    return static_cast<size_t>(member) < rows_.size() ? rows_[static_cast<size_t>(member)] : none_;
  }

  std::vector<Row> rows_;
  Row none_;
};

}  // namespace statwright::bindings
