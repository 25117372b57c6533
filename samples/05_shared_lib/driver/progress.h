/* Shows on a terminal that a long run is under way: one line, rewritten every second, with the
 * time taken and the part done. Files and pipes get nothing. */
#ifndef PROGRESS_H
#define PROGRESS_H

void start_progress(void);
void set_progress(int percent);
void stop_progress(void);

#endif
