// Works out from the top of an edge list which columns hold the vertices.
#pragma once

#include <cstddef>

#include "cells.hpp"
#include "text_file.hpp"

struct Columns {
  std::size_t from = 0;
  std::size_t to = 1;
  bool from_header = false;
  char separator = kBlanks;  // The header's.

  Cells split(std::string_view line) const;
};

// Passes any title and header row, and leaves the file at its first edge.
Columns find_columns(TextFile& file);
