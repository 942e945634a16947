package dev.shortlist.service;

import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.run.store.RunSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param askedAt when the request was made; a revision cannot replace a release created after this time
 * @param scoring the options for scoring the campaign's models first; null to use existing runs
 */
public record ReleaseRequest(Releaser.Order order, RunSpec.@Nullable Options scoring, Instant askedAt) {}
