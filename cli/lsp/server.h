// `statwright lsp`: a language server over the tools' `editor` command.
#pragma once

#include <string>
#include <vector>

namespace sw::cli::lsp {

// Serves standard input until the editor says `exit`, and gives the exit code.
int serve(std::vector<std::string> allowed);

}  // namespace sw::cli::lsp
