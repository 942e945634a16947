package dev.shortlist.campaign.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import dev.shortlist.Names;
import dev.shortlist.json.Fields;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The exported files that share one layout, and the offers and test cells whose customers they hold.
 *
 * @param owner the offer whose own layout this is; null for the campaign's layout
 * @param byOffer whether each offer has files of its own; see {@link #keepsOffersApart}
 */
public record FileGroup(@Nullable String owner, Layout layout, List<Variant> variants, boolean byOffer) {
    /** Returns the groups of a campaign's files. The list is empty if neither the campaign nor an offer has a layout. */
    static List<FileGroup> allOf(Campaign campaign) {
        Map<String, Layout> own = new LinkedHashMap<>();
        campaign.offers()
                .forEach((name, offer) ->
                        Optional.ofNullable(offer.layout()).ifPresent(layout -> own.put(name, layout)));
        List<Variant> others = campaign.variants().stream()
                .filter(variant -> !own.containsKey(variant.offer()))
                .toList();
        List<FileGroup> groups = new ArrayList<>();
        if (!others.isEmpty() && (campaign.layout() != null || !own.isEmpty())) {
            groups.add(new FileGroup(
                    null, requireNonNullElse(campaign.layout(), Layout.DEFAULT), others, keepsOffersApart(campaign)));
        }
        own.forEach((name, layout) -> groups.add(new FileGroup(
                name,
                layout,
                campaign.variants().stream()
                        .filter(variant -> name.equals(variant.offer()))
                        .toList(),
                true)));
        return groups;
    }

    /**
     * Returns whether each offer needs files of its own, which no destination may join. That is so once any offer has its own layout.
     * It is also so if the offers have different channels and the layout drops the column {@code offer}, since a customer could then be contacted by the wrong channel.
     */
    public static boolean keepsOffersApart(Campaign campaign) {
        boolean mixesChannels = campaign.offers().keySet().stream()
                        .map(campaign::channelOf)
                        .distinct()
                        .count()
                > 1;
        return campaign.offers().values().stream().anyMatch(offer -> offer.layout() != null)
                || (mixesChannels
                        && campaign.layout() != null
                        && !campaign.layout().showsOffer());
    }

    /** Returns the name of the file for the customers with this offer and test cell, or null if the whole list is one file. */
    public @Nullable String fileOf(Variant variant) {
        String offer = byOffer || Layout.BY_OFFER.equals(layout.filePer()) ? variant.offer() : null;
        String cell = Layout.BY_CELL.equals(layout.filePer()) ? variant.cell() : null;
        return Strings.emptyToNull(Joiner.on('-').skipNulls().join(offer, cell));
    }

    /** Returns the offers whose customers are in these files, or null if every recipient is. */
    public @Nullable List<String> offers() {
        return byOffer
                ? variants.stream()
                        .map(variant -> requireNonNull(variant.offer()))
                        .distinct()
                        .toList()
                : null;
    }

    /** Reports the codes and file names of a campaign's layouts that do not fit its offers and test cells. */
    static void check(Campaign campaign, Fields fields) {
        Map<String, Variant> byFile = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (FileGroup group : allOf(campaign)) {
            String key = group.owner == null ? "layout" : "offers";
            String title = group.owner == null ? "the layout" : "offer " + Names.shorten(group.owner) + "'s layout";
            group.layout
                    .faultsAgainst(group.variants, campaign.variants())
                    .forEach(fault -> fields.problem(key, title + fault));
            for (Variant variant : group.byOffer ? group.variants : List.<Variant>of()) {
                String file = requireNonNull(group.fileOf(variant));
                Variant first = byFile.computeIfAbsent(file, unused -> variant);
                if (!Objects.equals(first.offer(), variant.offer())) {
                    fields.problem(
                            "offers",
                            "offers " + first.offer() + " and " + variant.offer() + " would both write the file " + file
                                    + ". Rename one of them.");
                }
            }
        }
    }
}
