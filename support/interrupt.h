/* What a signal does to a tool: it stops its child, removes what is unfinished, says
   so, and dies of that signal, so that make and the shell stop too. */

#ifndef SUPPORT_INTERRUPT_H
#define SUPPORT_INTERRUPT_H

/* Signals that were ignored stay so, as under nohup. */
void interrupts_catch(const char *tool_name);

/* After a fork: leaves the message to the parent. */
void interrupts_silence(void);

#endif
