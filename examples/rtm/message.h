// Messages for the user, on standard error.
#pragma once

#ifdef __GNUC__
#define MESSAGE_FORMAT __attribute__((format(printf, 1, 2)))
#else
#define MESSAGE_FORMAT
#endif

// Ends the program, on every rank.
_Noreturn void message_fail(const char *format, ...) MESSAGE_FORMAT;

// Only the first rank prints these two, since all would say the same.
void message_warn(const char *format, ...) MESSAGE_FORMAT;
void message_note(const char *format, ...) MESSAGE_FORMAT;

// Any rank prints this.
void message_progress(const char *format, ...) MESSAGE_FORMAT;

// Turns off notes and progress.
void message_be_quiet(void);
