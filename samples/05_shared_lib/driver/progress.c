#define _POSIX_C_SOURCE 200809L

#include "progress.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static pthread_t ticker;
static bool ticking;
static int seconds;
static atomic_int percent_done;

/* A launcher stands between its ranks and the terminal, so it is the launcher's standard error
 * that matters: Open MPI's hands each rank a pipe there, whatever it has itself. */
static bool on_terminal(void) {
  if (isatty(STDERR_FILENO)) return true;
  char link[64];
  char target[64] = "";
  snprintf(link, sizeof link, "/proc/%d/fd/2", (int)getppid());
  if (!getenv("PMIX_RANK") || readlink(link, target, sizeof target - 1) < 0) return false;
  return strstr(target, "/dev/pts/") == target || strstr(target, "/dev/tty") == target;
}

/* Runs until it is cancelled, which ends a sleep at once. */
static void* tick(void* unused) {
  while (sleep(1) == 0) {
    const int percent = percent_done;
    fprintf(stderr, "\rcounting: %d s", ++seconds);
    if (percent > 0) fprintf(stderr, ", %d%%", percent);
  }
  return unused;
}

void start_progress(void) {
  ticking = on_terminal() && pthread_create(&ticker, NULL, tick, NULL) == 0;
}

void set_progress(int percent) {
  percent_done = percent;
}

void stop_progress(void) {
  if (!ticking) return;
  pthread_cancel(ticker);
  pthread_join(ticker, NULL);
  if (seconds > 0) fputs("\r\033[K", stderr);
}
