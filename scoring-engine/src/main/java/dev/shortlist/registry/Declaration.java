package dev.shortlist.registry;

import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a definitions file says about a model, beyond its contents and its ranking.
 *
 * @param file identifies the definitions file
 * @param alias the alias that is to point at the model's version; null if the file names none
 * @param modelsOfFile the names of all the models in the file
 * @param saving takes the write of the model's files, to run it once the whole file has been applied, or in a dry run never
 */
public record Declaration(String file, @Nullable String alias, Set<String> modelsOfFile, Executor saving) {}
