/** Parses users' JSON and YAML into the records that the services take, for the command line, REST and the console alike. Start at {@code Requests}. */
package dev.shortlist.request;
