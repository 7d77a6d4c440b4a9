/* From a frame of input to the method that it calls. */
#ifndef HEDDLE_ADVISOR_METHODS_H
#define HEDDLE_ADVISOR_METHODS_H

#include "advisor-server/protocol/framing.h"
#include "advisor-server/state/server.h"

void handle_frame(Server *server, Frame frame);

/* Takes the client's capabilities and options, and returns the InitializeResult (initializing.c). */
json_object *initialize(Server *server, json_object *params);

/* Asks the client to report changes to the files that findings rest on, if it can (initializing.c). */
void watch_files(Server *server);

#endif
