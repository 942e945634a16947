package dev.shortlist.campaign.definition;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * The names that a definition may refer to.
 *
 * @param zone the workspace's time zone
 */
public record KnownNames(
        Collection<String> sources,
        Collection<String> segments,
        Collection<String> models,
        Collection<String> campaigns,
        String zone) {

    /** Returns the union of both sets of names, keeping this object's time zone. */
    public KnownNames with(KnownNames more) {
        return new KnownNames(
                union(sources, more.sources),
                union(segments, more.segments),
                union(models, more.models),
                union(campaigns, more.campaigns),
                zone);
    }

    public KnownNames withCampaign(String name) {
        return with(new KnownNames(List.of(), List.of(), List.of(), List.of(name), zone));
    }

    private static List<String> union(Collection<String> first, Collection<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
