package dev.shortlist.campaign.definition;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/** The names that a definition may refer to. */
public record KnownNames(
        Collection<String> sources,
        Collection<String> segments,
        Collection<String> models,
        Collection<String> campaigns) {

    /** These, and those of things that are being defined along with it. */
    public KnownNames with(KnownNames more) {
        return new KnownNames(
                union(sources, more.sources),
                union(segments, more.segments),
                union(models, more.models),
                union(campaigns, more.campaigns));
    }

    public KnownNames withCampaign(String name) {
        return with(new KnownNames(List.of(), List.of(), List.of(), List.of(name)));
    }

    private static List<String> union(Collection<String> first, Collection<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
