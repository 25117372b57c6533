#include "options.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "message.h"

enum { DEFAULT_N = 14, MAX_GPU = 1023 };

/* Above the characters that getopt_long returns. */
enum Code { N = 256, VARIANT, DEVICE, GPU_MAP, REPEAT, JSON, HELP };

static const struct option TABLE[] = {
    {"n", required_argument, NULL, N},           {"variant", required_argument, NULL, VARIANT},
    {"device", required_argument, NULL, DEVICE}, {"gpu-map", required_argument, NULL, GPU_MAP},
    {"repeat", required_argument, NULL, REPEAT}, {"json", no_argument, NULL, JSON},
    {"help", no_argument, NULL, HELP},           {NULL, 0, NULL, 0},
};

void print_help(void) {
  printf(
      "Usage: mpirun -n RANKS nqueens [options]\n"
      "Counts the ways to place n queens on an n x n board so that none attacks another.\n\n"
      "  --n N                       the side of the board (1 to %d, default %d)\n"
      "  --variant tuned|plain|flat  fast CDP, short CDP, or no CDP (default tuned)\n"
      "  --device auto|gpu|cpu       where to run (default auto)\n"
      "  --gpu-map A,B,...           the GPUs that each host's ranks take in turn\n"
      "  --repeat N                  timed runs, of which the median is given (1 to %d, default "
      "1)\n"
      "  --json                      print one line of JSON\n"
      "  --help                      print this text\n",
      DFS_MAX_N, DEFAULT_N, MAX_REPEAT);
}

/* Reads exactly the first `length` characters of `text`. */
static const char* parse_number(const char* name, const char* text, int length, int low, int high,
                                int* number) {
  char* end = NULL;
  const long value = strtol(text, &end, 10);
  if (!isdigit((unsigned char)text[0]) || end != text + length || value < low || value > high) {
    return message("--%s: '%.*s' is not a whole number from %d to %d", name, length, text, low,
                   high);
  }
  *number = (int)value;
  return NULL;
}

/* `names` lists an enum's values in order, as in "auto|gpu|cpu". */
static const char* parse_choice(const char* name, const char* text, const char* names,
                                int* choice) {
  const char* candidate = names;
  for (*choice = 0;; ++*choice) {
    const size_t length = strcspn(candidate, "|");
    if (length == strlen(text) && strncmp(candidate, text, length) == 0) return NULL;
    if (candidate[length] == '\0') return message("--%s: '%s' is not one of %s", name, text, names);
    candidate += length + 1;
  }
}

static const char* parse_gpu_map(const char* list, struct Options* options) {
  options->gpu_map_size = 0;
  while (options->gpu_map_size < MAX_GPU_MAP) {
    const int length = (int)strcspn(list, ",");
    int* const gpu = &options->gpu_map[options->gpu_map_size++];
    const char* error = parse_number("gpu-map", list, length, 0, MAX_GPU, gpu);
    if (error || list[length] == '\0') return error;
    list += length + 1;
  }
  return message("--gpu-map: more than %d entries", MAX_GPU_MAP);
}

static const char* apply(int code, const char* word, const char* value, struct Options* options) {
  const char* error = NULL;
  int choice = 0;
  switch (code) {
    case N:
      return parse_number("n", value, strlen(value), 1, DFS_MAX_N, &options->n);
    case REPEAT:
      return parse_number("repeat", value, strlen(value), 1, MAX_REPEAT, &options->repeat);
    case GPU_MAP:
      return parse_gpu_map(value, options);
    case VARIANT:
      error = parse_choice("variant", value, "tuned|plain|flat", &choice);
      options->variant = choice;
      return error;
    case DEVICE:
      error = parse_choice("device", value, "auto|gpu|cpu", &choice);
      options->device = choice;
      return error;
    case JSON:
      options->json = true;
      return NULL;
    case HELP:
      options->help = true;
      return NULL;
    case ':':
      return message("%s needs a value", word);
    default:
      return message("unknown option '%s'; try --help", word);
  }
}

const char* parse_options(int argc, char** argv, struct Options* options) {
  *options = (struct Options){.n = DEFAULT_N, .repeat = 1};
  optind = 0; /* Start afresh. The "+" stops at a stray word; the ":" leaves the messages to us. */
  for (int at = 1;; at = optind) {
    const int code = getopt_long(argc, argv, "+:", TABLE, NULL);
    if (code == -1) break;
    const char* error = apply(code, argv[at], optarg, options);
    if (error) return error;
  }
  return optind < argc ? message("unexpected argument '%s'; try --help", argv[optind]) : NULL;
}
