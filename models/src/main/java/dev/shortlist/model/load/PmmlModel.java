package dev.shortlist.model.load;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Batch;
import dev.shortlist.model.Conversion;
import dev.shortlist.model.Disagreement;
import dev.shortlist.model.Engine;
import dev.shortlist.model.Input;
import dev.shortlist.model.Results;
import dev.shortlist.model.Scorer;
import dev.shortlist.model.ScoringModel;
import dev.shortlist.model.compiler.CompiledEngine;
import dev.shortlist.model.compiler.Unsupported;
import dev.shortlist.model.convert.NativeFiles;
import dev.shortlist.model.pmml.Document;
import dev.shortlist.model.pmml.Faults;
import dev.shortlist.model.pmml.Inputs;
import dev.shortlist.model.pmml.MarkupCheck;
import dev.shortlist.model.pmml.PmmlFile;
import dev.shortlist.model.pmml.Probes;
import dev.shortlist.model.pmml.Probing;
import dev.shortlist.model.pmml.ReferenceEngine;
import dev.shortlist.model.pmml.Usage;
import dev.shortlist.text.TextFormat;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** A PMML file that has been loaded, checked and test-scored on generated probe rows. Safe to share between threads. */
public final class PmmlModel implements ScoringModel {
    /** The most bytes that a file may have, before and after unzipping. */
    public static final int MAX_BYTES = 256 << 20;

    private final String sha256;
    private final Document document;
    private final List<Input> inputs;
    private final List<@Nullable Object[]> probes;
    private final Results results;
    private final Map<Scorer.Request, Scorer> scorers = new ConcurrentHashMap<>();

    private PmmlModel(String sha256, byte[] pmml) {
        this.sha256 = sha256;
        PmmlFile file = PmmlFile.parse(pmml);
        Usage usage = new Usage(file);
        MarkupCheck.check(file, usage);
        document = Document.of(file);
        inputs = Inputs.of(document, usage);
        probes = Probes.rows(inputs, usage, document);
        results = Probing.run(document, inputs, probes);
    }

    /**
     * Loads a PMML, XGBoost or LightGBM file.
     *
     * @throws ShortlistException naming the fault, if the file cannot score
     */
    public static PmmlModel load(byte[] file) {
        return load(sha256(file), toPmml(file));
    }

    /** @param sha256 the hash of the user's file, which differs from the hash of {@code pmml} if that file was converted */
    public static PmmlModel load(String sha256, byte[] pmml) {
        return Faults.explain(() -> new PmmlModel(sha256, pmml));
    }

    /** Converts an XGBoost or LightGBM file to PMML, and returns any other file as it is. */
    public static byte[] toPmml(byte[] file) {
        return withinLimit(NativeFiles.toPmml(file), "As PMML, the model");
    }

    private static byte[] withinLimit(byte[] bytes, String subject) {
        if (bytes.length > MAX_BYTES) {
            throw ShortlistException.tooLarge(subject + " is larger than the limit of " + (MAX_BYTES >> 20)
                    + " MiB. Export fewer or smaller trees.");
        }
        return bytes;
    }

    /** Returns the model file in a stream, unzipped if it is gzip. */
    public static byte[] read(InputStream stream) throws IOException {
        InputStream in = new BufferedInputStream(stream);
        in.mark(2);
        boolean zipped = (in.read() | in.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        in.reset();
        try {
            return withinLimit((zipped ? new GZIPInputStream(in) : in).readNBytes(MAX_BYTES + 1), "The model file");
        } catch (ZipException | EOFException e) {
            throw ShortlistException.invalid(
                    "The model file is damaged or cut short. Save it again, plain or as gzip.", e);
        }
    }

    public static String sha256(byte[] bytes) {
        return com.google.common.hash.Hashing.sha256().hashBytes(bytes).toString();
    }

    @Override
    public String sha256() {
        return sha256;
    }

    /** Returns the fields that the model reads. A field that the file lists but never uses is left out. */
    @Override
    public List<Input> inputs() {
        return inputs;
    }

    /** Returns how the model was converted, or empty if its file was PMML. */
    public Optional<Conversion> conversion() {
        return NativeFiles.conversionOf(document.pmml());
    }

    @Override
    public Results results() {
        return results;
    }

    @Override
    public boolean isVerified() {
        return document.model().getModelVerification() != null;
    }

    @Override
    public Scorer scorer(Scorer.Request request) {
        return scorers.computeIfAbsent(request, this::compile);
    }

    @Override
    public Scorer referenceScorer(Scorer.Request request, String why) {
        Engine reference = new ReferenceEngine(document, inputs, request);
        return new Scorer(inputs, request, reference, reference, why);
    }

    private Scorer compile(Scorer.Request request) {
        try {
            CompiledEngine compiled = CompiledEngine.compile(document, inputs, request);
            List<String> delegated = compiled.delegatedFields();
            String exceptions = delegated.isEmpty()
                    ? ""
                    : " but for the fields that JPMML works out (" + Names.list(delegated) + ")";
            String reason = "all its markup compiles" + exceptions + ", and it agreed with JPMML on " + probes.size()
                    + " probe rows";
            Engine reference = new ReferenceEngine(document, inputs, request);
            Scorer scorer = new Scorer(inputs, request, compiled, reference, reason);
            probe(scorer);
            return scorer;
        } catch (Unsupported e) {
            return referenceScorer(request, "the compiler does not take " + e.getMessage());
        } catch (Disagreement e) {
            return referenceScorer(request, "on a probe row " + e.getMessage());
        }
    }

    private void probe(Scorer scorer) {
        Batch batch = scorer.newBatch(TextFormat.TYPED, probes.size());
        for (int row = 0; row < probes.size(); row++) {
            for (int i = 0; i < inputs.size(); i++) {
                Object value = probes.get(row)[i];
                if (value == null) {
                    batch.column(i).setMissing(row);
                } else if (value instanceof Number number) {
                    batch.column(i).setDouble(row, number.doubleValue());
                } else {
                    batch.column(i).setText(row, value.toString());
                }
            }
        }
        batch.score(probes.size());
        IntStream.range(0, probes.size()).forEach(batch::verify);
    }
}
