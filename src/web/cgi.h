/* rouse.cgi. It reads the config, the token, reports/ and logs/, and writes nothing. */
#pragma once

/* Answers the request in the environment, and returns the exit status. */
int cgi_main(int argc, char **argv);
