/* Checks a count without the library. */
#ifndef VERIFY_H
#define VERIFY_H

#include <stdbool.h>
#include <stdint.h>

bool is_right_count(int n, uint64_t solutions);

#endif
