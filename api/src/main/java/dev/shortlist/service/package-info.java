/** The operations behind the command line, REST and the console. This layer checks roles and writes the audit log. */
package dev.shortlist.service;
