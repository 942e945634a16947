/** Puts the parts of this module together for one workspace. */
package dev.shortlist.engine;
