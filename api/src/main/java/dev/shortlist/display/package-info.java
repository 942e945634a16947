/** Numbers and tables as people read them, shared by the terminal and the console. */
package dev.shortlist.display;
