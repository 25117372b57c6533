#include "project.h"

int scale_in_c(void) {
  const int class = SCALE; /* Not C++. */
  return class;
}
