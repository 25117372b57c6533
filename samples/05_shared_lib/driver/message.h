/* Error messages, which functions return in place of throwing. NULL means no error. */
#ifndef MESSAGE_H
#define MESSAGE_H

#include <stdarg.h>
#include <stdio.h>

enum { MAX_MESSAGE = 1024 };

/* Formats like printf. The text lasts until the next call. */
__attribute__((format(printf, 1, 2))) static inline const char* message(const char* format, ...) {
  static char text[MAX_MESSAGE];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  return text;
}

#endif
