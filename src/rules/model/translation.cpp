#include "rules/model/translation.h"

#include "rules/model/rules.h"

namespace sw {

const std::vector<std::string>* Translation::find(std::string_view context, std::string_view english) const {
  auto found = entries.find(Key(context, english));
  if (found == entries.end()) found = entries.find(Key("", english));
  return found == entries.end() ? nullptr : &found->second;
}

std::vector<Blank> blanks_of(std::string_view phrase) {
  std::vector<Blank> blanks;
  size_t next = 0;
  for (size_t at = phrase.find('{'); at != std::string_view::npos; at = phrase.find('{', at + 1)) {
    const std::string_view rest = phrase.substr(at + 1);
    if (rest.starts_with('}')) {
      blanks.push_back({at, at + 2, next++});
    } else if (rest.size() > 1 && rest[0] >= '0' && rest[0] <= '9' && rest[1] == '}') {
      blanks.push_back({at, at + 3, static_cast<size_t>(rest[0] - '0')});
    }
  }
  return blanks;
}

std::string Rules::fill_phrase(Phrase one, Phrase many, double amount, std::initializer_list<std::string> parts) const {
  std::string_view phrase = number::equal(amount, 1) ? one.english : many.english;
  if (const std::vector<std::string>* forms = translation ? translation->find(engine_context, one.english) : nullptr)
    phrase = (*forms)[forms->size() > 1 ? translation->plural.form_for(amount) : 0];
  std::string out;
  size_t done = 0;
  for (const Blank& blank : blanks_of(phrase)) {
    if (blank.part >= parts.size()) continue;
    out.append(phrase.substr(done, blank.begin - done)).append(parts.begin()[blank.part]);
    done = blank.end;
  }
  return out.append(phrase.substr(done));
}

}  // namespace sw
