// The part of std::ranges that the core uses. libc++ has it only from version 16, and game engines ship older ones.
#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <span>

namespace sw::ranges {
namespace detail {

template <typename Test, typename Key>
auto on_key(Test& test, Key& key) {
  return [&](auto&& item) { return static_cast<bool>(std::invoke(test, std::invoke(key, item))); };
}

template <typename Less, typename Key>
auto by_key(Less& less, Key& key) {
  return [&](auto&& a, auto&& b) { return less(std::invoke(key, a), std::invoke(key, b)); };
}

}  // namespace detail

template <typename Range, typename Test, typename Key = std::identity>
auto find_if(Range&& all, Test test, Key key = {}) {
  return std::find_if(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename T, typename Key = std::identity>
auto find(Range&& all, const T& wanted, Key key = {}) {
  return ranges::find_if(all, [&](const auto& value) { return value == wanted; }, key);
}

template <typename Range, typename Test, typename Key = std::identity>
auto count_if(Range&& all, Test test, Key key = {}) {
  return std::count_if(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename T, typename Key = std::identity>
auto count(Range&& all, const T& wanted, Key key = {}) {
  return ranges::count_if(all, [&](const auto& value) { return value == wanted; }, key);
}

template <typename Range, typename Test, typename Key = std::identity>
bool all_of(Range&& all, Test test, Key key = {}) {
  return std::all_of(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename Test, typename Key = std::identity>
bool any_of(Range&& all, Test test, Key key = {}) {
  return std::any_of(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename Test, typename Key = std::identity>
bool none_of(Range&& all, Test test, Key key = {}) {
  return std::none_of(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename Visit>
void for_each(Range&& all, Visit visit) {
  for (auto&& item : all) visit(item);
}

template <typename A, typename B, typename Same = std::equal_to<>>
bool equal(const A& a, const B& b, Same same = {}) {
  return std::equal(std::begin(a), std::end(a), std::begin(b), std::end(b), same);
}

template <typename Range, typename Out>
void copy(const Range& all, Out out) {
  std::copy(std::begin(all), std::end(all), out);
}

template <typename Range, typename Out, typename Test>
void copy_if(const Range& all, Out out, Test test) {
  std::copy_if(std::begin(all), std::end(all), out, test);
}

template <typename Range, typename T>
void replace(Range& all, const T& old, const T& with) {
  std::replace(std::begin(all), std::end(all), old, with);
}

// ---- Sorted ranges

template <typename Range, typename Less = std::less<>, typename Key = std::identity>
void sort(Range&& all, Less less = {}, Key key = {}) {
  std::sort(std::begin(all), std::end(all), detail::by_key(less, key));
}

template <typename Range, typename Less = std::less<>, typename Key = std::identity>
void stable_sort(Range&& all, Less less = {}, Key key = {}) {
  std::stable_sort(std::begin(all), std::end(all), detail::by_key(less, key));
}

template <typename Range>
bool is_sorted(const Range& all) {
  return std::is_sorted(std::begin(all), std::end(all));
}

template <typename Range, typename Test, typename Key = std::identity>
auto partition_point(Range&& all, Test test, Key key = {}) {
  return std::partition_point(std::begin(all), std::end(all), detail::on_key(test, key));
}

template <typename Range, typename T, typename Less = std::less<>, typename Key = std::identity>
auto lower_bound(Range&& all, const T& wanted, Less less = {}, Key key = {}) {
  return ranges::partition_point(all, [&](const auto& value) { return less(value, wanted); }, key);
}

// Of a vector, an array or a span.
template <typename Range, typename T, typename Less = std::less<>, typename Key = std::identity>
auto equal_range(Range&& all, const T& wanted, Less less = {}, Key key = {}) {
  const auto skipped = ranges::lower_bound(all, wanted, less, key) - std::begin(all);
  const auto rest = std::span(std::data(all), std::size(all)).subspan(skipped);
  const auto is_equal = [&](const auto& value) { return !less(wanted, value); };
  return rest.first(ranges::partition_point(rest, is_equal, key) - rest.begin());
}

template <typename Range, typename T, typename Less = std::less<>, typename Key = std::identity>
bool binary_search(const Range& all, const T& wanted, Less less = {}, Key key = {}) {
  const auto found = ranges::lower_bound(all, wanted, less, key);
  return found != std::end(all) && !less(wanted, std::invoke(key, *found));
}

}  // namespace sw::ranges
