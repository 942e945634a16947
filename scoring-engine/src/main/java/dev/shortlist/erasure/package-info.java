/** Who has been erased, and the rewriting of the files that hold them. Start at {@link dev.shortlist.erasure.Erasures}. */
package dev.shortlist.erasure;
