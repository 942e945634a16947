package dev.shortlist.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.storage.Folder;
import java.io.InputStream;
import java.util.List;
import java.util.stream.Stream;

/** The PMML files and formulas of a workspace, each stored once under its SHA-256. */
public record ModelFiles(Folder folder) {

    /** Reads a user's file, plain or gzip. */
    public static byte[] read(String location) {
        Folder file = Folder.at(location);
        if (!file.exists("") || file.isDirectory("")) {
            throw ShortlistException.invalid("There is no PMML file " + file + ". Check the path.");
        }
        return file.io("", () -> {
            try (InputStream in = file.open("")) {
                return PmmlModel.read(in);
            }
        });
    }

    /** Loads and checks a file, without storing it. */
    public static PmmlModel check(byte[] pmml) {
        return LoadedModels.get(PmmlModel.sha256(pmml), () -> pmml);
    }

    public void store(PmmlModel model, byte[] pmml) {
        if (!folder.exists(file(model.sha256()))) {
            folder.write(file(model.sha256()), out -> out.write(pmml));
        }
    }

    FormulaModel store(FormulaModel.Definition definition) {
        String sha256 = PmmlModel.sha256(Json.write(definition).getBytes(UTF_8));
        FormulaModel model = new FormulaModel(sha256, definition, this::load);
        if (!folder.exists(formulaFile(sha256))) {
            folder.writeJson(formulaFile(sha256), definition);
        }
        return model;
    }

    public byte[] bytes(String sha256) {
        return folder.read(file(sha256));
    }

    /** Loads a PMML model or a formula by its SHA-256, using this JVM's cache. Works on the driver and on executors. */
    public ScoringModel load(String sha256) {
        ScoringModel loaded = LoadedModels.find(sha256);
        if (loaded != null) {
            return loaded;
        }
        return folder.exists(formulaFile(sha256))
                ? LoadedModels.keep(new FormulaModel(
                        sha256, folder.readJson(formulaFile(sha256), FormulaModel.Definition.class), this::load))
                : LoadedModels.get(sha256, () -> bytes(sha256));
    }

    /** Returns a model's SHA-256 and, for a formula, that of every model which it uses at any depth. */
    public Stream<String> withParts(String sha256) {
        List<FormulaModel.Part> parts = folder.exists(formulaFile(sha256))
                ? folder.readJson(formulaFile(sha256), FormulaModel.Definition.class)
                        .parts()
                : List.of();
        return Stream.concat(Stream.of(sha256), parts.stream().flatMap(part -> withParts(part.sha256())));
    }

    private static String formulaFile(String sha256) {
        return "models/" + sha256 + ".formula";
    }

    private static String file(String sha256) {
        return "models/" + sha256 + ".pmml";
    }
}
