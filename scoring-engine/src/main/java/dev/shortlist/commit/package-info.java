/** The one way in which long work is stored: it is done with no lock held, and committed only if what it read still holds. */
package dev.shortlist.commit;
