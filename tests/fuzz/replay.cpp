// Stands in for libFuzzer in ordinary builds: replay COUNT [FILE...] runs each file, and COUNT fixed random inputs.
#include <cstdlib>
#include <fstream>
#include <iterator>
#include <random>

#include "fuzz.h"

int main(int count, char** arguments) {
  const auto run = [](const std::string& bytes) {
    LLVMFuzzerTestOneInput(reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size());
  };
  fuzz::require(count > 1, "the first argument is the number of random inputs");
  for (int i = 2; i < count; ++i) {
    std::ifstream file(arguments[i], std::ios::binary);
    fuzz::require(file.is_open(), "each input can be read");
    run({std::istreambuf_iterator<char>(file), {}});
  }
  for (unsigned long seed = std::strtoul(arguments[1], nullptr, 10); seed > 0; --seed) {
    fuzz::trace("random input " + std::to_string(seed));
    std::mt19937 random(static_cast<uint32_t>(seed));
    std::string bytes(100 + random() % 500, '\0');
    for (char& byte : bytes) byte = static_cast<char>(random());
    run(bytes);
  }
}
