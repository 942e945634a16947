/** Why a customer scored as they did. Start at {@link dev.shortlist.reasons.RunReasons}. */
package dev.shortlist.reasons;
