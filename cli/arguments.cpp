#include "arguments.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "base/text.h"
#include "report/style.h"
#include "terminal.h"

namespace sw::cli {
namespace {

constexpr int wrong_call = 2;

// The tools' commands, and the one that lasts longer than a call.
std::span<const Command> all_commands() {
  static const std::vector<Command> all = [] {
    std::vector<Command> list(commands().begin(), commands().end());
    list.insert(std::ranges::find(list, "editor", &Command::name),
                {.name = "lsp",
                 .summary = "Serve an editor by the Language Server Protocol",
                 .example = "statwright lsp",
                 .options = {{"stdio", Option::Flag, "", "Talk on standard input and output, as it always does"}},
                 .formats = {},
                 .loads_rules = true});
    return list;
  }();
  return all;
}

// CLI11's own notes on each flag, such as REQUIRED and its type, only repeat the usage line.
class HelpFormatter : public CLI::Formatter {
 public:
  HelpFormatter() {
    column_width(26);
    label("SUBCOMMAND", "COMMAND");
    label("Positionals", "Arguments");
    label("POSITIONALS", "ARGUMENTS");
  }

  // Releases of CLI11 differ in what they put before the name.
  std::string make_usage(const CLI::App* app, std::string name) const override {
    const std::string usage = CLI::Formatter::make_usage(app, std::move(name));
    return "Usage: " + usage.substr(usage.find("statwright"));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    if (option->get_positional() || option->get_type_name().empty()) return {};
    return " " + option->get_type_name();
  }

  std::string make_option_usage(const CLI::Option* option) const override {
    const std::string name = make_option_name(option, true) + (option->get_expected_max() > 1 ? "..." : "");
    return option->get_required() ? name : "[" + name + "]";
  }
};

std::string example_footer(std::string_view example) {
  std::string footer = "Example:\n  ";
  for (const char c : example) footer += c == '\n' ? std::string("\n  ") : std::string(1, c);
  return footer;
}

class Parser {
 public:
  Parser() : app_("Statwright: a game's character stats, from one readable rules file.", "statwright") {
    app_.formatter(std::make_shared<HelpFormatter>());
    app_.set_help_flag("-h,--help", "Show this help");
    app_.set_version_flag("--version", "statwright " STATWRIGHT_VERSION_TEXT, "Show the version");
    app_.require_subcommand(1);
    app_.allow_windows_style_options(false);  // A path may start with a slash.
    for (const Command& command : all_commands()) add_command(command);
    app_.footer(example_footer("statwright new mygame\nstatwright explain --help"));
  }

  std::optional<Arguments> parse(std::vector<std::string> words, int& exit_code) {
    exit_code = wrong_call;
    if (words.empty()) {
      print_error(app_.help());
      return std::nullopt;
    }
    if (words[0] == "help") {
      words.erase(words.begin());
      words.emplace_back("--help");
    }
    const Command* command = find_command(words[0]);
    if (!command && !words[0].starts_with('-')) return std::nullopt;

    try {
      app_.parse(std::vector<std::string>(words.rbegin(), words.rend()));
    } catch (const CLI::ParseError& error) {
      if (error.get_exit_code() == 0) {
        exit_code = app_.exit(error);
      } else {
        report_mistake(error.what(), command, words);
      }
      return std::nullopt;
    }
    if (!command) {
      report_mistake("the command must come first", nullptr, words);
      return std::nullopt;
    }
    return collect(*command, *app_.get_subcommands().front());
  }

 private:
  void add_command(const Command& command) {
    CLI::App& sub = *app_.add_subcommand(std::string(command.name), std::string(command.summary));
    sub.group("Commands")->footer(example_footer(command.example));
    for (const Option& option : command.options) {
      if (option.type != Option::Files) options_[add_option(sub, option)] = &option;
    }
    if (command.loads_rules)
      add_option(sub, {"allow", Option::Texts, "FOLDER", "Let the rules read files in this folder too; repeatable"});
    if (command.formats.empty()) return;
    std::vector<std::string_view> formats = command.formats;
    formats.emplace_back("json");
    CLI::Option* format = add_option(sub, {"format", Option::Text, "FORMAT", "Print as " + list_names(formats)});
    if (command.formats.size() == 1) format->group("");
    const CLI::Option* json = add_option(sub, {"json", Option::Flag, "", "Print the reply as JSON"});
    // CLI11's own `excludes` would leave out the name of a hidden option.
    format->each([json](const std::string&) {
      if (json->count() > 0) throw CLI::ExcludesError("--format", "--json");
    });
  }

  static CLI::Option* add_option(CLI::App& sub, const Option& option) {
    const std::string name = option.positional() ? std::string(option.placeholder) : join("--", option.name);
    if (option.type == Option::Flag)
      return sub.add_flag(name)->description(std::string(option.help))->disable_flag_override();
    CLI::Option* added = sub.add_option(name)->description(std::string(option.help));
    added->type_name(std::string(option.placeholder))->required(option.required());
    if (option.type == Option::Texts) {
      added->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
      if (option.positional()) added->expected(1, -1)->allow_extra_args();
    }
    return added;
  }

  // Reports a word that is neither a command nor a flag.
  static const Command* find_command(const std::string& word) {
    Suggestion suggestion(word);
    for (const Command& command : all_commands()) {
      if (command.name == word) return &command;
      suggestion.consider(command.name);
    }
    if (!word.starts_with('-')) {
      print_problem(join("there is no command ", quote(word)), suggestion.hint("`statwright --help` lists them"));
    }
    return nullptr;
  }

  void report_mistake(std::string message, const Command* command, const std::vector<std::string>& words) const {
    std::string hint = join("see `statwright ", command ? join(command->name, " ") : "", "--help`");
    const std::vector<std::string> extras = app_.remaining(true);
    if (command && !extras.empty() && extras[0].starts_with("--")) {
      const std::string flag = extras[0].substr(0, extras[0].find('='));
      Suggestion suggestion(flag);
      suggestion.consider("--json");
      if (command->loads_rules) suggestion.consider("--allow");
      for (const Option& option : command->options) {
        if (!option.positional()) suggestion.consider(join("--", option.name));
      }
      message = join(quote(command->name), " has no flag ", quote(flag));
      hint = suggestion.hint(hint);
    } else if (command && !extras.empty()) {
      message = join(quote(command->name), " did not expect ", quote(extras[0]));
      hint = extras[0].starts_with('-') ? "put `--` before a formula that starts with a minus"
                                        : "put a formula with spaces in it inside quotes; " + hint;
    } else if (!command && words[0] != "--") {
      message = join("expected a command, not ", quote(words[0]));
    }
    print_problem(message, hint);
  }

  [[nodiscard]] Arguments collect(const Command& command, const CLI::App& sub) const {
    Arguments arguments{.command = &command};
    if (command.loads_rules) arguments.allowed = sub.get_option("--allow")->results();
    if (command.formats.empty()) return arguments;
    arguments.format = command.formats.front();
    if (sub.count("--format") > 0) arguments.format = sub.get_option("--format")->results().front();
    if (sub.count("--json") > 0) arguments.format = "json";
    std::map<const CLI::Option*, size_t> taken;
    for (const CLI::Option* parsed : sub.parse_order()) {
      const auto option = options_.find(parsed);
      const size_t position = taken[parsed]++;
      if (option == options_.end() || position >= parsed->results().size()) continue;
      arguments.given.push_back({option->second, parsed->results()[position]});
    }
    return arguments;
  }

  CLI::App app_;
  std::map<const CLI::Option*, const Option*> options_;
};

}  // namespace

std::optional<Arguments> parse_arguments(std::vector<std::string> words, int& exit_code) {
  return Parser().parse(std::move(words), exit_code);
}

}  // namespace sw::cli
