/** Takes a run from source to published scores. Start at {@code Runner.work}. */
package dev.shortlist.run;
