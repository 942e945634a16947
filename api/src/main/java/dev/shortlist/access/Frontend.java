package dev.shortlist.access;

import dev.shortlist.Names;
import dev.shortlist.Remedy;
import java.util.List;
import java.util.Map;

/** The interface that a caller used. It decides how an error's remedy is worded: as a flag, a JSON key or a form control. */
public enum Frontend {
    COMMAND_LINE,
    REST,
    CONSOLE;

    /** Maps the key of an option or setting to the label of its control in the console. */
    static final Map<String, String> CONTROLS = Map.ofEntries(
            Map.entry("allow", "Allow what looks broken"),
            Map.entry("allow_shrink", "The segment has really shrunk"),
            Map.entry("class", "Class"),
            Map.entry("confirm", "I have checked, go ahead"),
            Map.entry("date_column", "Date column"),
            Map.entry("date_format", "Date format"),
            Map.entry("decimal", "Decimal mark"),
            Map.entry("encoding", "Encoding"),
            Map.entry("entity", "Entity"),
            Map.entry("full", "Read everything, not only what changed"),
            Map.entry("key", "Key column"),
            Map.entry("map", "Mapping"),
            Map.entry("max_rejects", "Most rejects"),
            Map.entry("output", "Or output"),
            Map.entry("replace_table", "Replace tables that Shortlist did not create"),
            Map.entry("revise", "Replace the release that exists for this date"),
            Map.entry("sheet", "Sheet"),
            Map.entry("unscored", "It is not for scoring"),
            Map.entry("value", "Value column"));

    public String word(Remedy remedy) {
        return switch (this) {
            case COMMAND_LINE -> remedy.toString();
            case REST -> forRest(remedy);
            case CONSOLE -> forConsole(remedy);
        };
    }

    private static String forRest(Remedy remedy) {
        List<String> values = remedy.values().stream().map(Names::quote).toList();
        return switch (remedy.kind()) {
            case OPTION -> "set " + remedy.name() + (values.isEmpty() ? "" : " to " + values.get(0));
            case FLAG -> "set " + remedy.name() + " to true";
            case SOURCE_SETTING -> "set " + remedy.name() + " on the source, or in the query that sends the file";
            case MAP -> "\"map\": {" + values.get(0) + ": " + values.get(1) + "} on the segment";
            case ACCEPT -> "POST /api/" + remedy.name() + "s/" + remedy.values().get(0) + "/accept";
            case EXPORT -> "GET /api/releases/" + remedy.values().get(0) + "/audience";
            case APPROVE -> "POST /api/releases/" + remedy.values().get(0) + "/approve";
            case CHAMPION ->
                "PUT /api/models/" + remedy.values().get(0) + "/aliases/champion with {\"version\": "
                        + remedy.values().get(1) + "}";
            case SCORE ->
                "POST /api/runs with {\"segment\": " + values.get(0) + ", \"model\": "
                        + (values.size() == 2 ? values.get(1) : values.subList(1, values.size())) + "}";
        };
    }

    private static String forConsole(Remedy remedy) {
        String control = Names.quote(CONTROLS.getOrDefault(remedy.name(), remedy.name()));
        List<String> values = remedy.values().stream().map(Names::shorten).toList();
        return switch (remedy.kind()) {
            case OPTION ->
                values.isEmpty() ? "fill in " + control : "enter " + Names.quote(values.get(0)) + " under " + control;
            case FLAG -> "tick " + control;
            case SOURCE_SETTING ->
                "fill in " + control + " under \"How the file is written\" (an admin does that for the warehouse)";
            case MAP ->
                "the line " + values.get(0) + " = " + values.get(1) + " under " + control + " on the segment's page";
            case ACCEPT -> "\"Accept its present size\" on the page of " + remedy.name() + " " + values.get(0);
            case APPROVE -> "\"Approve\" on the page of release " + values.get(0);
            case CHAMPION -> "make version " + values.get(1) + " the champion on the model's page";
            case EXPORT -> "open release " + values.get(0) + " under Campaigns, and download it";
            case SCORE ->
                "under Runs, start one of " + values.get(0) + " with "
                        + String.join(", and one with ", values.subList(1, values.size())) + ".";
        };
    }
}
