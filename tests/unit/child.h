// The library fails by ending the program, so tests of failure run in a child process.
#ifndef FABVEIL_TESTS_CHILD_H
#define FABVEIL_TESTS_CHILD_H

typedef struct {
    int status; // 0 if the action returned; 128 and its number for a signal
    char message[1024];
} ChildOutcome;

// Runs `action`, which must not use cmocka's assertions, and collects its stderr.
ChildOutcome child_run(void (*action)(const void *context), const void *context);

// Asserts that `action` exits with `status` and a message that holds `text`.
void assert_child_fails(void (*action)(const void *context), const void *context, int status,
                        const char *text);

// cmocka group fixtures that run the tests in an empty temporary folder.
int scratch_folder_enter(void **state);
int scratch_folder_leave(void **state);

#endif
