/** The pages of the web console. */
package dev.shortlist.console;
