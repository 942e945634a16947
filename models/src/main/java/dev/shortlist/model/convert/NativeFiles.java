package dev.shortlist.model.convert;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.shortlist.Names;
import dev.shortlist.ShortlistException;
import dev.shortlist.model.Conversion;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.dmg.pmml.Extension;
import org.dmg.pmml.Header;
import org.dmg.pmml.PMML;
import org.jpmml.converter.ConversionException;

/** Tells the kinds of model file apart by their first bytes, and converts those of XGBoost and LightGBM to PMML. */
public final class NativeFiles {
    /** The name of the PMML header's extensions that record a conversion: the library first, and then each note. */
    static final String RECORD = "shortlist-conversion";

    private static final String BYTE_ORDER_MARK = "(\\xef\\xbb\\xbf)?";
    private static final Pattern XGBOOST_JSON = Pattern.compile(BYTE_ORDER_MARK + "\\s*\\{\\s*\"");
    private static final Pattern XGBOOST_UBJSON = Pattern.compile("\\{[Li]");
    private static final Pattern LIGHTGBM = Pattern.compile(BYTE_ORDER_MARK + "\\s*tree\\r?\\n");

    /** A pickle of protocol 2 to 5, or one that joblib has compressed with zlib. */
    private static final Pattern PICKLE = Pattern.compile("\\x80[\\x02-\\x05]|\\x78[\\x01\\x5e\\x9c\\xda]");

    /** How to save a file that Shortlist reads. */
    public static final String HOW_TO_SAVE =
            "Save an XGBoost model with model.save_model(\"model.ubj\"), a LightGBM model with"
                    + " model.booster_.save_model(\"model.txt\"), and any other model as PMML.";

    private interface Converter {
        byte[] convert() throws IOException;
    }

    private NativeFiles() {}

    /** Returns the PMML of an XGBoost or LightGBM file. Any other file is returned as it is, to be read as PMML. */
    public static byte[] toPmml(byte[] file) {
        String start = new String(file, 0, Math.min(file.length, 200), ISO_8859_1);
        if (PICKLE.matcher(start).lookingAt()) {
            throw ShortlistException.invalid(
                    "The file is a Python pickle, which cannot be read without running code in it. " + HOW_TO_SAVE);
        } else if (XGBOOST_JSON.matcher(start).lookingAt()) {
            return explained("XGBoost", () -> XgboostFile.ofJson(file).toPmml());
        } else if (XGBOOST_UBJSON.matcher(start).lookingAt()) {
            return explained("XGBoost", () -> XgboostFile.ofUbjson(file).toPmml());
        } else if (LIGHTGBM.matcher(start).lookingAt()) {
            return explained("LightGBM", () -> new LightGbmFile(new String(file, UTF_8)).toPmml());
        }
        return file;
    }

    /** Returns the conversion that made a PMML file, or empty if Shortlist did not make the file. */
    public static Optional<Conversion> conversionOf(PMML pmml) {
        List<String> record = Stream.ofNullable(pmml.getHeader())
                .filter(Header::hasExtensions)
                .flatMap(header -> header.getExtensions().stream())
                .filter(extension -> RECORD.equals(extension.getName()))
                .map(Extension::getValue)
                .filter(Objects::nonNull)
                .toList();
        return record.stream().findFirst().map(library -> new Conversion(library, record.subList(1, record.size())));
    }

    /** Refuses a model that Shortlist would score differently from its library. */
    static ShortlistException unfaithful(String trait, String remedy) {
        return ShortlistException.invalid("The model " + trait + ", so it cannot be converted faithfully. " + remedy);
    }

    private static byte[] explained(String library, Converter converter) {
        try {
            return converter.convert();
        } catch (ShortlistException e) {
            throw e;
        } catch (ConversionException e) {
            throw ShortlistException.invalid(
                    "The " + library + " model cannot be converted: " + Names.shorten(String.valueOf(e.getMessage()))
                            + ". Train it with other settings.",
                    e);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            throw ShortlistException.invalid(
                    "The file starts like a model of " + library
                            + ", but it is damaged, cut short, or a dump of the trees. " + HOW_TO_SAVE,
                    e);
        }
    }
}
