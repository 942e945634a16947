package dev.shortlist.service;

import dev.shortlist.campaign.release.Releaser;
import dev.shortlist.run.store.RunSpec;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param askedAt a revision replaces only what its author can have seen by then
 * @param scoring how to score first what the campaign needs; null to take the runs that there are
 */
public record ReleaseRequest(Releaser.Order order, RunSpec.@Nullable Options scoring, Instant askedAt) {}
