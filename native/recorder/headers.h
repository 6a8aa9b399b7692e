// Copies the files that a source includes while it is built, since a program may delete them afterwards.
#pragma once

#include <sys/stat.h>

#include <climits>
#include <fstream>
#include <map>
#include <sstream>

#include "contents.h"

namespace recorder {

class Headers {
 public:
  // `given` has the headers that clCompileProgram is handed, by name.
  Headers(const char* options, std::map<std::string, std::string> given) : given_(std::move(given)) {
    std::istringstream words(options ? options : "");
    for (std::string word; Next(words, word);) {
      if (word.rfind("-I", 0)) continue;
      word.erase(0, 2);
      if (!word.empty() || Next(words, word)) folders_.push_back(word);
    }
    folders_.push_back(".");
  }

  // Each says which file names it (`from` is empty for the source itself), by what name, and what it holds.
  std::vector<Fields> Of(const std::string& source) {
    Scan(source, "");
    return found_;
  }

 private:
  static constexpr off_t kLargest = 16 << 20;

  static bool Next(std::istream& words, std::string& word) {
    word.clear();
    bool isQuoted = false;
    words >> std::ws;
    for (char each; words.get(each) && (isQuoted || !std::isspace(static_cast<uint8_t>(each)));) {
      if (each == '"') isQuoted = !isQuoted;
      else word += each;
    }
    return !word.empty();
  }

  static std::string IncludedBy(const std::string& line) {
    const size_t hash = line.find_first_not_of(" \t"), word = line.find_first_not_of(" \t", hash + 1);
    if (hash == line.npos || word == line.npos || line[hash] != '#' || line.compare(word, 7, "include")) return "";
    const size_t open = line.find_first_of("\"<", word), close = line.find_first_of("\">", open + 1);
    return open == line.npos || close == line.npos ? "" : line.substr(open + 1, close - open - 1);
  }

  std::string Locate(const std::string& name, const std::string& from) const {
    std::vector<std::string> folders = folders_;
    if (from.find('/') != from.npos) folders.insert(folders.begin(), from.substr(0, from.rfind('/')));
    for (const std::string& folder : folders) {
      char path[PATH_MAX];
      struct stat file;
      if (realpath((name[0] == '/' ? name : folder + "/" + name).c_str(), path) && !stat(path, &file) &&
          S_ISREG(file.st_mode) && file.st_size <= kLargest)
        return path;
    }
    return "";
  }

  void Scan(const std::string& text, const std::string& from) {
    std::istringstream lines(text);
    for (std::string line; std::getline(lines, line);) {
      const std::string name = IncludedBy(line);
      const bool isGiven = given_.count(name);
      const std::string path = isGiven || name.empty() ? name : Locate(name, from);
      if (path.empty()) continue;
      std::string header = isGiven ? given_[name] : "";
      if (!isGiven) std::getline(std::ifstream(path), header, '\0');
      found_.push_back(
          Fields().Add("from", from).Add("name", name).Add("path", path).Add("text", contents.Store(header)));
      if (scanned_.insert(path).second) Scan(header, path);
    }
  }

  std::map<std::string, std::string> given_;
  std::vector<std::string> folders_;
  std::unordered_set<std::string> scanned_;
  std::vector<Fields> found_;
};

}  // namespace recorder
