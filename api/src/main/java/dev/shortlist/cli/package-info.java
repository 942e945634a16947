/** The command line, which is also the main class for spark-submit. */
package dev.shortlist.cli;
