package dev.shortlist.model.load;

/**
 * A user's model file that has been loaded and checked.
 *
 * @param pmml the same bytes as {@code original}, unless the file was converted
 */
public record ModelFile(byte[] original, byte[] pmml, PmmlModel model) {
    public static ModelFile of(byte[] original) {
        byte[] pmml = PmmlModel.toPmml(original);
        return new ModelFile(original, pmml, LoadedModels.get(PmmlModel.sha256(original), () -> pmml));
    }
}
