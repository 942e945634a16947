package dev.shortlist.registry;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.ShortlistException;
import dev.shortlist.json.Json;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.load.LoadedModels;
import dev.shortlist.model.load.ModelFile;
import dev.shortlist.model.load.PmmlModel;
import dev.shortlist.storage.Folder;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** The model files and formulas of a workspace, each stored once under its SHA-256. A converted file is stored beside its PMML. */
public record ModelFiles(Folder folder) {

    /** Reads a user's file, plain or gzip. */
    public static byte[] read(String location) {
        Folder file = Folder.at(location);
        if (!file.exists("") || file.isDirectory("")) {
            throw ShortlistException.invalid("There is no model file " + file + ". Check the path.");
        }
        return file.io("", () -> {
            try (InputStream in = file.open("")) {
                return PmmlModel.read(in);
            }
        });
    }

    public void store(ModelFile file) {
        String sha256 = file.model().sha256();
        if (!folder.exists(pmmlFile(sha256))) {
            if (!Arrays.equals(file.pmml(), file.original())) {
                folder.write(originalFile(sha256), out -> out.write(file.original()));
            }
            folder.write(pmmlFile(sha256), out -> out.write(file.pmml()));
        }
    }

    /** Loads and checks a formula, without storing it. */
    FormulaModel check(FormulaModel.Definition definition) {
        String sha256 = PmmlModel.sha256(Json.write(definition).getBytes(UTF_8));
        return LoadedModels.keep(new FormulaModel(sha256, definition, this::load));
    }

    void store(FormulaModel model) {
        if (!folder.exists(formulaFile(model.sha256()))) {
            folder.writeJson(formulaFile(model.sha256()), model.definition());
        }
    }

    public byte[] pmml(String sha256) {
        return folder.read(pmmlFile(sha256));
    }

    /** Returns the file that the user added, which is the PMML unless the file was converted. */
    public byte[] original(String sha256) {
        return folder.exists(originalFile(sha256)) ? folder.read(originalFile(sha256)) : pmml(sha256);
    }

    /** Loads a PMML model or a formula by its SHA-256, using this JVM's cache. Works on the driver and on executors. */
    public ScoringModel load(String sha256) {
        ScoringModel loaded = sha256.equals(NoModel.SHA256) ? new NoModel() : LoadedModels.find(sha256);
        if (loaded != null) {
            return loaded;
        }
        return folder.exists(formulaFile(sha256))
                ? LoadedModels.keep(new FormulaModel(
                        sha256, folder.readJson(formulaFile(sha256), FormulaModel.Definition.class), this::load))
                : LoadedModels.get(sha256, () -> pmml(sha256));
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

    private static String originalFile(String sha256) {
        return "models/" + sha256 + ".original";
    }

    private static String pmmlFile(String sha256) {
        return "models/" + sha256 + ".pmml";
    }
}
