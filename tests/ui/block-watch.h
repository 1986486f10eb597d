/* Measures for how long the window's main loop is blocked. */
#pragma once

#include <json-glib/json-glib.h>

void vs_block_watch_start(void);
void vs_block_watch_stop(void);
/* What the user is doing from now on. The text is static. */
void vs_block_watch_doing(const char *move);
/* Adds what it has seen to `report`, and prints that. */
void vs_block_watch_print(JsonObject *report);

/* Scrolls every grid down by a page. */
void vs_ui_scroll_thumbnails(void);
