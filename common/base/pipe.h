// When one stage of a pipe fails, those after it fail too, and would bury its message under theirs.
// So a failing program leaves a mark on its pipe, where the next one looks before it complains.
#ifndef FABVEIL_BASE_PIPE_H
#define FABVEIL_BASE_PIPE_H

// Tells the reader of stdout, if that is a pipe, that this program's failure has been explained.
void pipe_mark_failure(void);

// For a program whose stdin has ended too early. Exits with status 1 and no message if the stage
// before it has explained why; else returns.
void pipe_follow_failure(void);

#endif
